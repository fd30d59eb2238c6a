# Lists the chosen code objects in blobs.def, for src/probe/blob.c to embed. They are compressed with
# the tables, and otherwise not, since unpacking one would add a twentieth to the time of cop patch.
file(GLOB blobs CONFIGURE_DEPENDS blobs/*.co)
string(TOLOWER "${COP_TARGETS}" chosen)
if(NOT chosen STREQUAL "all")
    string(REGEX MATCHALL "[^,; ]+" blobs "${chosen}")
    list(REMOVE_DUPLICATES blobs)
    list(TRANSFORM blobs REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/blobs/\\1.co")
endif()
if(NOT blobs)
    message(FATAL_ERROR "COP_TARGETS is empty: use all, or a list such as gfx942,gfx1100")
endif()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
set(blob_rows "")
foreach(blob IN LISTS blobs)
    cmake_path(GET blob STEM target)
    if(NOT EXISTS ${blob})
        message(FATAL_ERROR "COP_TARGETS names ${target}, but blobs/ has no such target")
    endif()
    # Build tools do not look into embedded files, so the name changes with the content.
    file(SHA1 ${blob} digest)
    if(COP_PACKED_TABLES)
        set(packed ${PROJECT_BINARY_DIR}/generated/${digest}.zst)
        file(ARCHIVE_CREATE OUTPUT ${packed} PATHS ${blob} FORMAT raw COMPRESSION Zstd
            COMPRESSION_LEVEL 9)
    else()
        set(packed ${PROJECT_BINARY_DIR}/generated/${digest}.co)
        file(COPY_FILE ${blob} ${packed} ONLY_IF_DIFFERENT)
    endif()
    file(SIZE ${blob} size)
    string(APPEND blob_rows "BLOB(${target}, ${size}, \"${packed}\")\n")
endforeach()
file(CONFIGURE OUTPUT generated/blobs.def CONTENT "${blob_rows}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${blobs})

# Link-time optimisation would part its inline assembly from the table that points into it.
set_source_files_properties(src/probe/blob.c PROPERTIES COMPILE_OPTIONS -fno-lto)
