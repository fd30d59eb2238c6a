/* libzstd.a brings decoders for three formats from before zstd 1.0, which no offload bundle uses.
 * Defining their entry points here keeps them out of the minimal build: such a frame is an error.
 */
#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* cop measures each frame before it decompresses it, so only this is ever called. */
static void refuse_frame(const void *frame, size_t size, size_t *packed,
                         unsigned long long *plain) {
    (void)frame, (void)size;
    *packed = (size_t)-ZSTD_error_version_unsupported;
    *plain = ZSTD_CONTENTSIZE_ERROR;
}

static void never_called(void) {
    abort();
}

#define ALIAS(name, function) __typeof__(function)(name) __attribute__((alias(#function)))
#define LEAVE_OUT(version)                                                                         \
    ALIAS(ZSTD##version##_findFrameSizeInfoLegacy, refuse_frame);                                  \
    ALIAS(ZSTD##version##_getFrameParams, never_called);                                           \
    ALIAS(ZSTD##version##_createDCtx, never_called);                                               \
    ALIAS(ZSTD##version##_decompress_usingDict, never_called);                                     \
    ALIAS(ZSTD##version##_freeDCtx, never_called);                                                 \
    ALIAS(ZBUFF##version##_createDCtx, never_called);                                              \
    ALIAS(ZBUFF##version##_decompressInitDictionary, never_called);                                \
    ALIAS(ZBUFF##version##_decompressContinue, never_called);                                      \
    ALIAS(ZBUFF##version##_freeDCtx, never_called)

LEAVE_OUT(v05);
LEAVE_OUT(v06);
LEAVE_OUT(v07);
