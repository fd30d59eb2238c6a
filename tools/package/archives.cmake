# Loading shared libraries takes longer than patching does. So cli_dependencies gets the archive of
# each library, where the system has one that links: Debian 13's libelf.a lacks some of its objects.
include(CheckCSourceCompiles)

function(check_archive_links archive result)
    set(CMAKE_REQUIRED_QUIET ON)
    set(CMAKE_REQUIRED_LIBRARIES -Wl,--whole-archive ${archive} -Wl,--no-whole-archive ${dependencies})
    check_c_source_compiles("int main(void) { return 0; }" ${result})
endfunction()

set(archives "")
foreach(library IN LISTS dependencies)
    if(library MATCHES "^(/.*/([^/]+))\\.so$")
        set(archive ${CMAKE_MATCH_1}.a)
        set(name ${CMAKE_MATCH_2})
        check_archive_links(${archive} COP_${name}_ARCHIVE_LINKS)
        if(COP_${name}_ARCHIVE_LINKS)
            list(APPEND archives ${archive})
            list(REMOVE_ITEM cli_dependencies ${library})
        else()
            message(STATUS "cop will need ${name}.so when it runs: ${name}.a is missing or does not link")
        endif()
    endif()
endforeach()
# A shared library that came first would draw all that it calls out of the archives.
list(PREPEND cli_dependencies ${archives})

# Much of glibc's libm.a works only with a static libc. The functions that cop calls merely
# move the FPU's control registers, so they alone are taken from it.
find_library(COP_LIBM_ARCHIVE libm.a HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
mark_as_advanced(COP_LIBM_ARCHIVE)
if(COP_LIBM_ARCHIVE AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    add_custom_command(OUTPUT fenv.o
        COMMAND ${CMAKE_LINKER} -r -u fegetenv -u fesetenv -u fesetround
        ${COP_LIBM_ARCHIVE} -o fenv.o VERBATIM)
    target_sources(cop_cli PRIVATE ${PROJECT_BINARY_DIR}/fenv.o)
endif()

# A build that does without the compressor, for its size, also does without the oldest decoders.
add_library(cop_no_legacy_zstd OBJECT EXCLUDE_FROM_ALL tools/package/no_legacy_zstd.c)
target_include_directories(cop_no_legacy_zstd SYSTEM PRIVATE ${COP_LIBS_INCLUDE_DIRS})
if(NOT COP_ZSTD_COMPRESSOR)
    target_link_libraries(cop_cli PRIVATE cop_no_legacy_zstd)
endif()
