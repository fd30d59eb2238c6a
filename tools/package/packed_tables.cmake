# Keeps the constant data of table_sources compressed in the executable, where unpacked_tables.c
# unpacks it at the start. That data holds no addresses, so its bytes are the same wherever it lies.
# The symbols come from a copy of the object that has room for the data, but not its content.
if(COP_LIBRARY)
    message(FATAL_ERROR "COP_PACKED_TABLES is for the executable alone: turn COP_LIBRARY off")
endif()
add_library(cop_tables OBJECT ${table_sources})
target_include_directories(cop_tables PRIVATE $<TARGET_PROPERTY:cop_objects,INCLUDE_DIRECTORIES>)
target_compile_options(cop_tables PRIVATE -fno-lto -fno-data-sections -fno-jump-tables)

file(CONFIGURE OUTPUT generated/pack.cmake CONTENT
    "file(ARCHIVE_CREATE OUTPUT tables.zst PATHS tables.bin FORMAT raw COMPRESSION Zstd
        COMPRESSION_LEVEL 9)")
add_custom_command(OUTPUT tables.zst table_room.o
    COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:cop_tables> -o tables.o
    COMMAND ${CMAKE_OBJCOPY} -O binary --only-section .rodata tables.o tables.bin
    COMMAND ${CMAKE_COMMAND} -P generated/pack.cmake
    COMMAND ${CMAKE_OBJCOPY} --rename-section .rodata=cop_tables,alloc tables.o table_room.o
    BYPRODUCTS tables.o tables.bin
    DEPENDS cop_tables $<TARGET_OBJECTS:cop_tables>
    COMMAND_EXPAND_LISTS VERBATIM)

set(unpacker tools/package/unpacked_tables.c)
target_sources(cop_cli PRIVATE ${unpacker} ${PROJECT_BINARY_DIR}/table_room.o)
set_source_files_properties(${unpacker} PROPERTIES OBJECT_DEPENDS ${PROJECT_BINARY_DIR}/tables.zst
    COMPILE_OPTIONS -fno-lto)
