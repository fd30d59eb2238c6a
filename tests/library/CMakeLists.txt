add_executable(cop_threads threads.c)
target_link_libraries(cop_threads PRIVATE cop::cop -pthread)
add_test(NAME threads COMMAND cop_threads)

# Linking this is the test: it defines names that the library uses inside.
add_executable(cop_embedder embedder.c)
target_link_libraries(cop_embedder PRIVATE cop::static)
add_test(NAME embedder COMMAND cop_embedder)

add_dependencies(cop_tests cop_shared cop_static encode_and_patch run_probe check_emulator)
