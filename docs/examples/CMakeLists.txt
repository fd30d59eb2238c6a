# Builds the examples: alone, against an installed libcop, or as part of cop.
cmake_minimum_required(VERSION 3.21)
project(cop_examples LANGUAGES C)

if(NOT TARGET cop::cop)
    find_package(cop 1.1 REQUIRED)
endif()

foreach(example encode_and_patch run_probe check_emulator)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE cop::cop)
endforeach()
