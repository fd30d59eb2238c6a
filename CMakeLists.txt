cmake_minimum_required(VERSION 3.21)
project(cop VERSION 1.0.0 LANGUAGES C DESCRIPTION "A code-object patching toolkit for AMD GPUs")

include(GNUInstallDirs)
option(BUILD_TESTING "Build the tests, which need Criterion" ${PROJECT_IS_TOP_LEVEL})
set(COP_TARGETS "all" CACHE STRING "The targets whose code objects are built in, as a list")
set(COP_SANITIZE "" CACHE STRING "Sanitizers for all code, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
    -Wmissing-prototypes -Wvla -Wformat=2 -Wundef -Wwrite-strings -Wno-missing-field-initializers
    -fno-semantic-interposition)
if(COP_SANITIZE)
    add_compile_options(-fsanitize=${COP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${COP_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(COP_LIBS REQUIRED IMPORTED_TARGET libelf jansson zlib libzstd)
pkg_search_module(COP_MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)

# blobs.def lists the code objects that src/probe/blob.c embeds.
file(GLOB blobs CONFIGURE_DEPENDS blobs/*.co)
if(NOT COP_TARGETS STREQUAL "all")
    string(REPLACE "," ";" blobs "${COP_TARGETS}")
    list(TRANSFORM blobs REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/blobs/\\1.co")
endif()
foreach(blob IN LISTS blobs)
    cmake_path(GET blob STEM target)
    if(NOT EXISTS ${blob})
        message(FATAL_ERROR "COP_TARGETS names ${target}, but blobs/ has no such target")
    endif()
    string(APPEND blob_rows "BLOB(${target}, \"${blob}\")\n")
endforeach()
file(CONFIGURE OUTPUT generated/blobs.def CONTENT "${blob_rows}")
set_source_files_properties(src/probe/blob.c PROPERTIES OBJECT_DEPENDS "${blobs}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM sources ${cli_sources})

# All of cop but its commands, with every symbol visible: for the executable, tests and tools.
add_library(cop_internal STATIC ${sources})
target_include_directories(cop_internal PUBLIC include src PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(cop_internal PRIVATE COP_VERSION="${PROJECT_VERSION}")
target_link_libraries(cop_internal PUBLIC PkgConfig::COP_LIBS PkgConfig::COP_MSGPACK Threads::Threads m
    ${CMAKE_DL_LIBS})

add_executable(cop_cli ${cli_sources})
set_target_properties(cop_cli PROPERTIES OUTPUT_NAME cop)
target_link_libraries(cop_cli PRIVATE cop_internal)
install(TARGETS cop_cli)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
