# Any compiler builds the fuzz targets as objects, so that they keep up with the library. Linking
# them takes clang's libFuzzer, which run.sh asks for.
option(COP_FUZZ "Link the fuzz targets with libFuzzer" OFF)
mark_as_advanced(COP_FUZZ)

add_library(fuzz_support STATIC support.c body_maker.c file_properties.c)
target_link_libraries(fuzz_support PUBLIC cop_internal)

file(GLOB fuzzers CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS fuzzers)
    cmake_path(GET source STEM name)
    if(COP_FUZZ)
        add_executable(${name} ${source})
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name} OBJECT ${source})
    endif()
    target_link_libraries(${name} PRIVATE fuzz_support)
endforeach()

# The model compares lanes' values far more than the input's, and tracing that only slows it.
if(COP_FUZZ)
    file(GLOB untraced ${PROJECT_SOURCE_DIR}/src/model/*.c ${PROJECT_SOURCE_DIR}/src/backend/*.c)
    set_source_files_properties(${untraced} TARGET_DIRECTORY cop_objects
        PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
endif()
