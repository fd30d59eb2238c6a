function(add_package_test name)
    add_test(NAME package_${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${ARGN})
    set_tests_properties(package_${name} PROPERTIES LABELS package SKIP_RETURN_CODE 77)
endfunction()

# Each script builds a copy of the sources in its own way, so this build's sanitizers add nothing.
if(NOT COP_SANITIZE)
    add_package_test(archives)
    add_package_test(install)
    add_package_test(fetch_content)
    add_package_test(interface)
    add_package_test(pip)
    add_package_test(minimal $<TARGET_FILE:standin_hip> $<TARGET_FILE:standin_hsa>)
endif()
