# The stand-ins for the GPU runtimes. They need the real headers, but not the real libraries.
find_path(HIP_HEADERS hip/hip_runtime_api.h HINTS /opt/rocm/include REQUIRED)
find_path(HSA_HEADERS hsa/hsa_ext_amd.h HINTS /opt/rocm/include REQUIRED)

function(add_standin name source)
    add_library(${name} MODULE standin/${source} standin/machine.c standin/planted.c)
    target_include_directories(${name} SYSTEM PRIVATE ${HIP_HEADERS} ${HSA_HEADERS})
    target_compile_definitions(${name} PRIVATE __HIP_PLATFORM_AMD__ ${ARGN})
    # That check takes an enum and the unsigned that cop declares for it as different types.
    target_compile_options(${name} PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
    target_link_libraries(${name} PRIVATE cop_internal)
    target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
    add_dependencies(cop_tests ${name})
endfunction()

add_standin(standin_hsa hsa.c)
target_link_options(standin_hsa PRIVATE LINKER:-soname,libhsa-runtime64.so.1)
add_standin(standin_hip hip.c STANDIN_ROCM=6)
add_standin(standin_hip5 hip.c STANDIN_ROCM=5)
add_standin(standin_hip7 hip.c STANDIN_ROCM=7)
