# Python cannot load a library that was built with a sanitizer.
if(NOT COP_SANITIZE)
    add_test(NAME python COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR})
    set_tests_properties(python PROPERTIES SKIP_RETURN_CODE 77)
endif()
