find_path(COMGR_INCLUDE_DIR amd_comgr.h PATH_SUFFIXES amd_comgr)
if(NOT COMGR_INCLUDE_DIR OR NOT COP_LIBRARY)
    return() # the benchmark times comgr as a peer, so it needs libamd-comgr-dev, and Python needs libcop
endif()
file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
add_executable(cop_bench ${bench_sources})
target_include_directories(cop_bench SYSTEM PRIVATE ${COMGR_INCLUDE_DIR})
target_link_libraries(cop_bench PRIVATE cop_internal mpfr)
# Every allocation in cop goes through the benchmark, which counts them.
target_link_options(cop_bench PRIVATE -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc)
add_dependencies(cop_bench cop_cli cop_shared)
