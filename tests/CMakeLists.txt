pkg_check_modules(CRITERION IMPORTED_TARGET criterion)
if(NOT CRITERION_FOUND)
    message(FATAL_ERROR "The tests need Criterion (libcriterion-dev). Install it, or configure "
        "with -DBUILD_TESTING=OFF.")
endif()

pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)

# Criterion's macros set these off.
add_compile_options(-Wno-conversion -Wno-pedantic -Wno-format-nonliteral -Wno-missing-prototypes)

# Optimising the tests further takes longer than it saves.
add_compile_options($<$<CONFIG:Release>:-O1>)

# Every *_test.c is part of one program; a folder with a CMakeLists.txt builds what its tests need.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.c support/*.c)
add_executable(cop_tests ${test_sources})
target_include_directories(cop_tests PRIVATE .)
target_link_libraries(cop_tests PRIVATE cop_internal PkgConfig::CRITERION PkgConfig::MPFR)
target_compile_definitions(cop_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(cop_tests cop_cli)
add_test(NAME cop_tests COMMAND cop_tests)

file(GLOB helpers CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(helper IN LISTS helpers)
    cmake_path(GET helper PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
