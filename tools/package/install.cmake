# What `cmake --install` puts in place. No installed file names the prefix, so the tree can move.
include(CMakePackageConfigHelpers)

install(TARGETS cop_cli EXPORT cop)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)
if(COP_STATIC_DEPENDENCIES) # the executable then contains these, so their terms go with it
    foreach(package libelf-dev libjansson-dev libzstd-dev libc6)
        install(FILES /usr/share/doc/${package}/copyright TYPE DOC RENAME copyright.${package} OPTIONAL)
    endforeach()
endif()
install(FILES tools/package/completion.bash RENAME cop
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# The manual page is made from the help, which takes a cop that runs on this machine.
set(COP_NATIVE "" CACHE FILEPATH "In a cross build, a cop that runs here, for the manual page")
if(COP_NATIVE)
    set(runnable_cop ${COP_NATIVE})
elseif(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    set(runnable_cop ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:cop_cli>)
else()
    set(runnable_cop "")
    message(STATUS "No manual page: a cross build needs COP_NATIVE or an emulator for it")
endif()
if(runnable_cop)
    add_custom_command(OUTPUT cop.1
        COMMAND sh ${CMAKE_CURRENT_LIST_DIR}/manual.sh cop.1 ${runnable_cop}
        DEPENDS cop_cli ${CMAKE_CURRENT_LIST_DIR}/manual.sh ${CMAKE_CURRENT_LIST_DIR}/manual.awk
        VERBATIM)
    add_custom_target(cop_manual ALL DEPENDS cop.1)
    install(FILES ${PROJECT_BINARY_DIR}/cop.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(NOT COP_LIBRARY)
    return()
endif()

install(TARGETS cop_shared cop_static EXPORT cop)
install(DIRECTORY include/cop TYPE INCLUDE)

install(EXPORT cop NAMESPACE cop:: FILE copConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cop)
write_basic_package_version_file(copConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/copConfigVersion.cmake
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cop)

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN dependency_flags " " private_libraries)
configure_file(tools/package/cop.pc.in cop.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cop.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
