#include "object/compression.h"

#include "base/text.h"
#include "object/md5.h"
#include "object/object_limits.h"

#include <inttypes.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

const char *const method_names[2] = {"zlib", "zstd"};

/* The header of each version. It ends with eight bytes of hash. */
static const struct header_layout {
    uint8_t size;
    uint8_t total_at; /* 0 without that field */
    uint8_t plain_at;
    uint8_t width; /* of those two */
} layouts[] = {[1] = {20, 0, 8, 4}, [2] = {24, 8, 12, 4}, [3] = {32, 8, 16, 8}};

enum { FORM_AT = 4, HASH_SIZE = 8 };

static uint64_t load_size(const uint8_t *from, size_t width) {
    return width == 4 ? load32(from) : load64(from);
}

static bool refuse_damaged(const char *problem, cop_message *error) {
    return refuse(
        error,
        "the compressed offload bundle is truncated or inconsistent: %s\ncopy or build it again",
        problem);
}

/* Fills `plain` exactly, and lowers `*size` to the stream's own length. */
static bool decompress(enum method method, const uint8_t *stream, size_t *size,
                       struct buffer *plain, cop_message *error) {
    size_t made;
    if (method == METHOD_ZLIB) {
        uLongf wrote = plain->size;
        uLong took = *size;
        const int result = uncompress2(plain->data, &wrote, stream, &took);
        if (result != Z_OK)
            return result == Z_MEM_ERROR ? out_of_memory(error)
                                         : refuse_damaged("zlib cannot decompress it", error);
        made = wrote;
        *size = took;
    } else {
        *size = ZSTD_findFrameCompressedSize(stream, *size);
        made =
            ZSTD_isError(*size) ? *size : ZSTD_decompress(plain->data, plain->size, stream, *size);
        if (ZSTD_isError(made))
            return ZSTD_getErrorCode(made) == ZSTD_error_memory_allocation
                       ? out_of_memory(error)
                       : refuse_damaged("zstd cannot decompress it", error);
    }
    return made == plain->size || refuse_damaged("it holds less than its header says", error);
}

static bool read_form(const uint8_t *bytes, size_t size, struct compression *form,
                      cop_message *error) {
    if (size < FORM_AT + sizeof *form)
        return refuse_damaged("it ends within its header", error);
    memcpy(form, bytes + FORM_AT, sizeof *form);
    if (!form->version || form->version >= COUNT_OF(layouts) || form->method > METHOD_ZSTD)
        return refuse(error,
                      "this is a compressed offload bundle of version %u and method %u; cop reads "
                      "versions 1 to 3, with zlib or zstd\nbuild it without --offload-compress",
                      form->version, form->method);
    return size >= layouts[form->version].size ||
           refuse_damaged("it ends within its header", error);
}

bool compression_unpack(const uint8_t *bytes, size_t size, struct compression *form, size_t *taken,
                        struct buffer *plain, cop_message *error) {
    if (!read_form(bytes, size, form, error))
        return false;
    const struct header_layout layout = layouts[form->version];
    const uint64_t total =
        layout.total_at ? load_size(bytes + layout.total_at, layout.width) : size;
    const uint64_t plain_size = load_size(bytes + layout.plain_at, layout.width);
    if (total > size || total < layout.size)
        return refuse_damaged("it is not as long as its header says", error);
    if (plain_size > LIMIT_UNPACKED_BUNDLE)
        return refuse(
            error,
            "the compressed offload bundle would decompress to %" PRIu64
            " bytes, more than the limit of %zu MiB\nunbundle it with clang-offload-bundler first",
            plain_size, LIMIT_UNPACKED_BUNDLE / MIB);
    size_t stream_size = total - layout.size;
    if (!buffer_resize(plain, plain_size))
        return out_of_memory(error);
    if (!decompress(form->method, bytes + layout.size, &stream_size, plain, error))
        return false;
    *taken = layout.total_at ? total : layout.size + stream_size;
    return md5_prefix(plain->data, plain->size) == load64(bytes + layout.size - HASH_SIZE) ||
           refuse_damaged("its content does not match its hash", error);
}

/* Returns the stream's length, or 0 without memory. `room` is enough for any content. */
static size_t compress_into(enum method method, int level, const struct buffer *plain,
                            uint8_t *stream, size_t room) {
    if (method == METHOD_ZLIB || !COP_ZSTD_COMPRESSOR) {
        uLongf size = room;
        return compress2(stream, &size, plain->data, plain->size, level) == Z_OK ? size : 0;
    }
    /* The members are much alike, but lie further apart than zstd looks by default. */
    ZSTD_CCtx *const context = ZSTD_createCCtx();
    if (!context)
        return 0;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context, ZSTD_c_enableLongDistanceMatching, 1);
    const size_t size = ZSTD_compress2(context, stream, room, plain->data, plain->size);
    ZSTD_freeCCtx(context);
    return ZSTD_isError(size) ? 0 : size;
}

bool compression_pack(struct compression form, const struct buffer *plain, size_t room,
                      struct buffer *packed, cop_message *error) {
    static const int levels[][2] = {[METHOD_ZLIB] = {6, 9}, [METHOD_ZSTD] = {3, 19}};
    if (!COP_ZSTD_COMPRESSOR) /* too large for a minimal build; a bundle may use either method */
        form.method = METHOD_ZLIB;
    const struct header_layout layout = layouts[form.version];
    const size_t bound = MAX(compressBound(plain->size), ZSTD_COMPRESSBOUND(plain->size));
    uint8_t *const bytes = buffer_resize(packed, layout.size + bound);
    uint64_t total = UINT64_MAX;
    if (!bytes)
        return out_of_memory(error);
    for (size_t i = 0; i == 0 || (i < COUNT_OF(levels[0]) && total > room); i++) {
        const size_t size =
            compress_into(form.method, levels[form.method][i], plain, bytes + layout.size, bound);
        if (!size)
            return out_of_memory(error);
        total = layout.size + size;
    }
    const uint64_t plain_size = plain->size;
    put_string((char *)bytes, COMPRESSED_MAGIC);
    memcpy(bytes + FORM_AT, &form, sizeof form);
    if (layout.total_at)
        memcpy(bytes + layout.total_at, &total, layout.width);
    memcpy(bytes + layout.plain_at, &plain_size, layout.width);
    store64(bytes + layout.size - HASH_SIZE, md5_prefix(plain->data, plain->size));
    packed->size = total;
    return true;
}
