cmake_minimum_required(VERSION 3.21)
project(cop VERSION 1.0.0 LANGUAGES C DESCRIPTION "A code-object patching toolkit for AMD GPUs")

include(GNUInstallDirs)
if(PROJECT_IS_TOP_LEVEL)
    option(BUILD_TESTING "Build the tests, which need Criterion" ON)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or MinSizeRel" FORCE)
    endif()
endif()
option(COP_LIBRARY "Build libcop as well as the executable" ON)
option(COP_INSTALL "Add the rules that install and package cop" ${PROJECT_IS_TOP_LEVEL})
option(COP_STATIC_DEPENDENCIES "Link libraries into the executable, so that it starts sooner" ON)
option(COP_ZSTD_COMPRESSOR "Pack patched zstd bundles with zstd again, rather than zlib" ON)
set(COP_TARGETS "all" CACHE STRING "The targets whose code objects are built in, as a list")
set(COP_SANITIZE "" CACHE STRING "Sanitizers for all code, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
    -Wmissing-prototypes -Wvla -Wformat=2 -Wundef -Wwrite-strings -Wno-missing-field-initializers
    -fno-semantic-interposition -ffunction-sections -fdata-sections)
if(COP_SANITIZE)
    add_compile_options(-fsanitize=${COP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${COP_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(COP_LIBS REQUIRED libelf jansson zlib libzstd)
pkg_search_module(COP_MSGPACK REQUIRED msgpack-c msgpack)
set(system_libraries -pthread -lm -l${CMAKE_DL_LIBS})
set(dependencies ${COP_LIBS_LINK_LIBRARIES} ${COP_MSGPACK_LINK_LIBRARIES} ${system_libraries})

include(tools/package/blobs.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM sources ${cli_sources})

# All of cop but its commands, compiled once for the executable and the libraries.
add_library(cop_objects OBJECT ${sources})
target_include_directories(cop_objects PUBLIC include src PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_include_directories(cop_objects SYSTEM PUBLIC ${COP_LIBS_INCLUDE_DIRS}
    ${COP_MSGPACK_INCLUDE_DIRS})
target_compile_definitions(cop_objects PRIVATE COP_VERSION="${PROJECT_VERSION}"
    COP_ZSTD_COMPRESSOR=$<BOOL:${COP_ZSTD_COMPRESSOR}>)

# The same with every symbol visible, for tests and tools.
add_library(cop_internal STATIC EXCLUDE_FROM_ALL)
target_link_libraries(cop_internal PUBLIC cop_objects ${dependencies})

add_executable(cop_cli ${cli_sources})
add_executable(cop::cli ALIAS cop_cli)
set_target_properties(cop_cli PROPERTIES OUTPUT_NAME cop EXPORT_NAME cli)
target_link_options(cop_cli PRIVATE LINKER:--gc-sections,--as-needed)
set(cli_dependencies ${dependencies})
if(COP_STATIC_DEPENDENCIES)
    include(tools/package/archives.cmake)
endif()
target_link_libraries(cop_cli PRIVATE cop_objects ${cli_dependencies})

if(COP_LIBRARY)
    include(tools/package/library.cmake)
endif()
if(COP_INSTALL)
    include(tools/package/install.cmake)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

include(tools/package/cpack.cmake)
if(BUILD_TESTING)
    if(NOT COP_LIBRARY)
        message(FATAL_ERROR "The tests need COP_LIBRARY: turn that on, or BUILD_TESTING off")
    endif()
    enable_testing()
    add_subdirectory(docs/examples)
    add_subdirectory(tests)
endif()

# Each tool is built by its name, and all of them by cop_tools.
add_custom_target(cop_tools)
file(GLOB tools CONFIGURE_DEPENDS tools/*/CMakeLists.txt)
foreach(tool IN LISTS tools)
    cmake_path(GET tool PARENT_PATH folder)
    add_subdirectory(${folder} EXCLUDE_FROM_ALL)
    get_directory_property(names DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(name IN LISTS names)
        get_target_property(type ${name} TYPE)
        if(NOT type STREQUAL "UTILITY")
            add_dependencies(cop_tools ${name})
        endif()
    endforeach()
endforeach()
