# `cpack` makes a Debian package and a tarball of what `cmake --install` installs.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The cop authors")
set(CPACK_PACKAGE_VENDOR "The cop authors")
set(CPACK_PACKAGE_FILE_NAME cop-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build[^/]*/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "cop patches instructions into an AMD GPU code object and runs it, on a GPU or
on its own CPU model, to show what they really do. This package holds the
command, the library, its headers and the Python package.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/triggers)
# The runtimes are opened only when a GPU is asked for: Debian's name for each, then AMD's.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libamdhip64-5 | hip-runtime-amd, libhsa-runtime64-1 | hsa-rocr, python3-numpy, bash-completion")
include(CPack)
