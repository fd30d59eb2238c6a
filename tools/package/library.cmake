# libcop, shared and static. Both offer the symbols in src/libcop.map and no others.
set(export_list ${PROJECT_SOURCE_DIR}/src/libcop.map)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${export_list})

add_library(cop_shared SHARED)
add_library(cop::cop ALIAS cop_shared)
target_link_libraries(cop_shared PRIVATE cop_objects ${dependencies})
target_link_options(cop_shared PRIVATE
    LINKER:--version-script=${export_list} LINKER:--no-undefined-version,--gc-sections,--as-needed)
set_target_properties(cop_shared PROPERTIES EXPORT_NAME cop LINK_DEPENDS ${export_list}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# An archive has no export list. So its objects are linked into one, in which every symbol that is
# not on the list can be local. That takes machine code, which link-time optimisation withholds.
target_compile_options(cop_objects PRIVATE -fno-lto)
file(READ ${export_list} exports)
string(REGEX MATCHALL "cop_[a-z0-9_]+;" exports "${exports}")
list(FILTER exports INCLUDE REGEX .)
list(TRANSFORM exports PREPEND --keep-global-symbol=)
add_custom_command(OUTPUT libcop.o
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation $<TARGET_OBJECTS:cop_objects> -o joined.o
    COMMAND ${CMAKE_OBJCOPY} ${exports} joined.o libcop.o
    BYPRODUCTS joined.o
    DEPENDS cop_objects $<TARGET_OBJECTS:cop_objects> ${export_list}
    COMMAND_EXPAND_LISTS VERBATIM)

add_library(cop_static STATIC libcop.o)
add_library(cop::static ALIAS cop_static)
set(dependency_flags ${COP_LIBS_LDFLAGS} ${COP_MSGPACK_LDFLAGS} ${system_libraries})
target_link_libraries(cop_static INTERFACE ${dependency_flags})
set_target_properties(cop_static PROPERTIES EXPORT_NAME static LINKER_LANGUAGE C)

foreach(library cop_shared cop_static)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME cop)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
