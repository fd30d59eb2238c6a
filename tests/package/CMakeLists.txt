# Each script builds a copy of the sources in its own way, so this build's sanitizers add nothing.
if(NOT COP_SANITIZE)
    foreach(script install fetch_content minimal interface)
        add_test(NAME package_${script} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh)
        set_tests_properties(package_${script} PROPERTIES LABELS package SKIP_RETURN_CODE 77)
    endforeach()
endif()
