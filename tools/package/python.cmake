# The Python package is the files of python/cop, and beside them a link to libcop. It needs no
# building, so no Python either. PYTHONPATH=build/python finds it before it is installed.
set(COP_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where the Python package is installed")
set(soname libcop.so.${PROJECT_VERSION_MAJOR})

file(GLOB python_files CONFIGURE_DEPENDS python/cop/*.py python/cop/py.typed)
set(package ${PROJECT_BINARY_DIR}/python/cop)
file(REMOVE_RECURSE ${package})
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS python_files ITEMS ${PROJECT_BINARY_DIR}/${soname})
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(COP_INSTALL)
    cmake_path(ABSOLUTE_PATH COP_PYTHON_DIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
        OUTPUT_VARIABLE full_python_dir)
    file(RELATIVE_PATH link ${full_python_dir}/cop ${CMAKE_INSTALL_FULL_LIBDIR}/${soname})
    file(CREATE_LINK ${link} ${PROJECT_BINARY_DIR}/generated/${soname} SYMBOLIC)
    install(FILES ${python_files} ${PROJECT_BINARY_DIR}/generated/${soname}
        DESTINATION ${COP_PYTHON_DIR}/cop)
endif()
