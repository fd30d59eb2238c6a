add_library(failing_allocator MODULE failing_allocator.c)
target_compile_options(failing_allocator PRIVATE -fno-sanitize=all -fno-builtin)
if(COP_SANITIZE MATCHES "address|thread")
    target_compile_definitions(failing_allocator PRIVATE SANITIZED)
endif()

add_executable(library_calls library_calls.c)
target_link_libraries(library_calls PRIVATE cop_internal)

add_dependencies(cop_tests failing_allocator library_calls)
