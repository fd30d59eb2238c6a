/* Compiled OpenCL kernels must give on the model what the same source gives on the host. */
#include "base/hash.h"
#include "support/reference_float.h"
#include "support/shell.h"

#include <dlfcn.h>
#include <jansson.h>

enum { LANES = 128, INPUTS = 4, OUTPUTS = 16 };

#define COMPILE "clang-22 -O2 -x cl -cl-std=CL2.0 -cl-fp32-correctly-rounded-divide-sqrt "
#define SOURCE SOURCE_DIR "/tests/model/kernels/kernels.cl"

static const struct kernel {
    const char *name;
    unsigned outputs;
    bool gives_floats;
    enum float_type type; /* of those, and of the awkward inputs */
} kernels[] = {
    {"single_precision", 12, true, FLOAT_F32}, {"double_precision", 16, true, FLOAT_F64},
    {"half_precision", 9, true, FLOAT_F16},    {"integers", 16, false, FLOAT_F64},
    {"branches", 2, false, FLOAT_F32},         {"reductions", 4, false, FLOAT_F32},
};

struct rows {
    uint32_t input[LANES][INPUTS];
    uint32_t expected[LANES][OUTPUTS];
};

static void write_rows(const struct kernel *kernel, uint64_t *seed, struct rows *rows) {
    const size_t size = float_format(kernel->type).bits / 8;
    struct buffer text = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        const uint32_t *row = rows->input[lane];
        for (size_t at = 0; at < 4 * INPUTS; at += size) {
            const uint64_t bits = awkward_float(seed, kernel->type, float_one(kernel->type));
            memcpy((char *)rows->input[lane] + at, &bits, size);
        }
        buffer_printf(&text, "%u %u %u %u\n", row[0], row[1], row[2], row[3]);
    }
    write_bytes("rows.txt", text.data, text.size);
    buffer_free(&text);
}

/* Machines differ in their NaNs' bits, and for gfx9 the model leaves those undefined. */
static bool is_in_nan(const struct kernel *kernel, const uint32_t *row, size_t column) {
    const uint64_t bits = kernel->type == FLOAT_F64 ? load64(&row[column / 2 * 2]) : row[column];
    return kernel->gives_floats && float_is_nan(kernel->type, bits);
}

/* Division and roots start from an estimate, so the model calls their results approximate. */
static const json_t *word_at(const json_t *record, size_t lane, size_t column) {
    const json_t *word =
        json_array_get(json_array_get(json_object_get(record, "out"), lane), column);
    if (json_is_integer(word))
        return word;
    return json_array_get(json_array_get(json_object_get(record, "about"), lane), column);
}

static void compare(const struct kernel *kernel, const char *target, const struct rows *rows) {
    json_t *record =
        json_loads(sh_ok("cop run kernels.co --kernel %s --backend model --rows rows.txt "
                         "--outs %u --format json",
                         kernel->name, kernel->outputs),
                   0, NULL);
    for (size_t lane = 0; lane < LANES; lane++) {
        const uint32_t *in = rows->input[lane];
        const uint32_t *expected = rows->expected[lane];
        uint32_t given[OUTPUTS] = {0};
        for (size_t i = 0; i < kernel->outputs; i++)
            given[i] = json_integer_value(word_at(record, lane, i));
        for (size_t i = 0; i < kernel->outputs; i++) {
            const bool is_known = json_is_integer(word_at(record, lane, i));
            const bool agrees = is_in_nan(kernel, expected, i)
                                    ? is_in_nan(kernel, given, i) || strncmp(target, "gfx9", 4) == 0
                                    : is_known && given[i] == expected[i];
            cr_assert(agrees, "%s on %s of %x %x %x %x: word %zu is %x%s, not %x", kernel->name,
                      target, in[0], in[1], in[2], in[3], i, given[i],
                      is_known ? "" : " (undefined)", expected[i]);
        }
    }
    json_decref(record);
}

static void check_target(const char *target, unsigned wave) {
    static struct rows rows;
    uint64_t seed = hash_bytes(wave, target, strlen(target));
    need_tool("clang-22");
    need_tool("ld.lld-22");
    sh_ok(COMPILE "-shared -fPIC " SOURCE " -lm -o host.so");
    sh_ok(
        COMPILE
        "-target amdgcn-amd-amdhsa -nogpulib -mllvm -amdgpu-internalize-symbols -mcpu=%s %s " SOURCE
        " -o kernels.co",
        target, wave == 64 ? "-mwavefrontsize64" : "");
    void *host = dlopen(sh_ok("printf %%s $PWD/host.so"), RTLD_NOW);
    cr_assert(host, "%s", dlerror());
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        void (*on_host)(const void *, void *) = dlsym(host, kernels[i].name);
        write_rows(&kernels[i], &seed, &rows);
        on_host(rows.input, rows.expected);
        compare(&kernels[i], target, &rows);
    }
    dlclose(host);
}

#define ON(target, wave)                                                                           \
    Test(kernels, agree_with_the_host_on_##target##_in_wave##wave) {                               \
        check_target(#target, wave);                                                               \
    }

/* clang-format off */
ON(gfx900, 64)
ON(gfx90a, 64)
ON(gfx950, 64)
ON(gfx1010, 32)
ON(gfx1030, 64)
ON(gfx1100, 32)
ON(gfx1151, 64)
ON(gfx1201, 32)
ON(gfx1250, 32)
/* clang-format on */
