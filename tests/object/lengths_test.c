/* Instruction lengths against LLVM's. Its disassembler is shown every opcode of every format, with
 * each kind of source, and its assembler then gives the true encoding of those that it knew. */
#include "base/hash.h"
#include "inspect/code_map.h"
#include "support/shell.h"

#include <stdlib.h>

/* Also valid as SDWA and as DPP fields, and harmless as an instruction. */
enum { FILLER = 0x00010344, V0 = 256 };

static void add(struct buffer *out, uint32_t first, uint32_t second) {
    buffer_append(out, (const uint32_t[]){first, second, FILLER, FILLER}, 16);
}

/* llvm-objdump 22 crashes on a literal where an instruction takes none: in gfx12's barriers, and in
 * gfx9's VOP3. */
static bool is_barrier_code(uint32_t code) {
    return code >= 78 && code <= 87;
}

static void add_short_formats(struct buffer *out) {
    static const uint32_t sources[] = {V0, 255, 254, 250, 249, 234, 233};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for (uint32_t code = 0; code < 256; code++) {
            add(out, 0x7e000000 | code << 9 | sources[i], FILLER);
            add(out, 0x7c000000 | code << 17 | sources[i], FILLER);
            if (code < 62)
                add(out, code << 25 | sources[i], FILLER);
            if (i == 0 || (i < 3 && !is_barrier_code(code)))
                add(out, 0xbe800000 | code << 8 | (sources[i] & 255), FILLER);
        }
    }
    for (uint32_t top = 0x8000; top < 0xc000; top += top < 0xbf00 ? 0x80 : 1)
        for (size_t i = 0; i < 5; i++)
            add(out, top << 16 | (const uint32_t[]){0, 0xff, 0xff00, 0xfe, 0xfe00}[i], FILLER);
}

static void add_long_formats(struct buffer *out) {
    static const uint32_t seconds[] = {V0 | V0 << 9 | V0 << 18,  V0 | V0 << 9,  255, V0 | 255 << 9,
                                       V0 | V0 << 9 | 255 << 18, 250 | V0 << 9, 233, 0};
    uint64_t seed = 7;
    for (uint32_t top = 0xc000; top <= 0xffff; top++) {
        const bool is_alu = top >> 8 == 0xcc || top >> 10 == 0x34 || top >> 10 == 0x35;
        for (size_t i = 0; is_alu && i < (top >> 10 == 0x34 ? 2 : COUNT_OF(seconds)); i++)
            add(out, top << 16, seconds[i]);
        const uint32_t random = (uint32_t)random_next(&seed);
        /* The low bits of memory formats: a segment, a mask of channels, more addresses. */
        const uint32_t low = (const uint32_t[]){0,      0x8000, 0x4000, 0x107c,
                                                0x0f09, 0x0f0a, 0x0f14, 0x0f16}[random % 8];
        if (top >> 10 == 0x32) /* two operations, in different banks */
            add(out, top << 16 | (random & 8 ? V0 : 254 + random % 2),
                random & 16 ? 0x00020301 : 0x000202ff);
        else if (random >> 8 & 1 || top >> 10 == 0x3c || top >> 10 == 0x33)
            add(out, top << 16 | low, random & 16 ? 0 : random & 32 ? 0x007f0000 : 0x04060100);
    }
}

/* What the patterns above are too plain to reach. A target that lacks one refuses it. */
static const char rarities[] =
    "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:11], v[12:19], v[20:23], v24, v25\n"
    "v_mfma_scale_f32_32x32x64_f8f6f4 v[0:15], v[16:23], v[24:31], v[32:47], v48, v49\n"
    "v_wmma_scale_f32_16x16x128_f8f6f4 v[0:7], v[8:23], v[24:39], v[40:47], v1, v2\n"
    "v_wmma_scale16_f32_16x16x128_f8f6f4 v[0:7], v[8:23], v[24:39], v[40:47], v[2:3], v[4:5]\n"
    "v_wmma_scale_f32_32x16x128_f4 v[0:15], v[8:23], v[0:7], v[0:15], v1, v2\n"
    "v_wmma_scale16_f32_32x16x128_f4 v[0:15], v[8:23], v[0:7], v[0:15], v[2:3], v[4:5]\n"
    "v_dual_fma_f32 v0, v1, v2, v3 :: v_dual_mov_b32 v5, v6\n"
    "tensor_load_to_lds s[0:3], s[4:11]\n"
    "image_sample v[0:3], [v4, v6, v8], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_3D\n"
    "image_sample_d v[0:3], [v4, v6, v8, v10, v12, v14], s[0:7], s[8:11] dmask:0xf "
    "dim:SQ_RSRC_IMG_2D\n"
    "image_sample_c_d_o v0, [v1, v3, v5, v7, v9, v11, v13, v15, v17, v19, v21], s[0:7], s[8:11] "
    "dmask:0x1 dim:SQ_RSRC_IMG_3D\n"
    "image_load v0, v[0:1], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D\n"
    "image_load v0, [v0, v1], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D\n"
    "tbuffer_load_format_x v0, off, s[0:3], s0\n"
    "buffer_load_dword v0, off, s[0:3], s0\n"
    "scratch_load_dword v0, v1, off\n"
    "flat_load_dword v0, v[2:3]\n"
    "exp mrt0 v0, v0, v0, v0\n"
    "v_interp_p10_f32 v0, v1, v2, v3\n";

static bool starts(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void check_line(const struct target *target, const char *line) {
    uint8_t bytes[4 * INSN_MAX_WORDS] = {0};
    uint32_t words[INSN_MAX_WORDS];
    int64_t distance;
    size_t size = 0;
    for (char *at = strchr(strstr(line, "encoding:"), '['); *at != ']' && size < sizeof bytes;)
        bytes[size++] = (uint8_t)strtoul(at + 1, &at, 16);
    memcpy(words, bytes, sizeof words);
    const bool is_ds =
        starts(line, "ds_") && !starts(line, "ds_param_load") && !starts(line, "ds_direct_load");
    const bool branches =
        starts(line, "s_branch") || starts(line, "s_call") || starts(line, "s_subvector_loop") ||
        (starts(line, "s_cbranch") && !strstr(line, "g_fork") && !strstr(line, "_join"));
    const bool ends =
        starts(line, "s_branch") || starts(line, "s_endpgm") || starts(line, "s_code_end");
    if (insn_length(target, words, INSN_MAX_WORDS) != size / 4 ||
        (format_of(target, words[0]) == FORMAT_DS) != is_ds ||
        word_is_branch(target, words[0], &distance) != branches ||
        word_ends_flow(target, words[0]) != ends)
        cr_expect_fail("%s: length %u for %s", target->name,
                       insn_length(target, words, INSN_MAX_WORDS), line);
}

static void check_target(unsigned elf_machine) {
    const struct target *const target = target_by_elf_machine(elf_machine);
    const char *const assemble =
        format_text("llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu=%s", target->name);
    struct buffer words = {0};
    size_t checked = 0;
    need_tool("llvm-mc-22");
    need_tool("llvm-objdump-22");
    add_short_formats(&words);
    add_long_formats(&words);
    write_bytes("words.bin", words.data, words.size);
    buffer_free(&words);
    write_text("known.s", rarities);
    sh_ok("echo '.incbin \"words.bin\"' | %s -filetype=obj -o words.o && llvm-objdump-22 -d "
          "words.o | "
          "grep '// 0' | grep -v -e '[.]long' -e Invalid -e ': 00010344$' | sed 's|//.*||' | sort "
          "-u >> known.s",
          assemble);
    sh_ok("{ %s -show-encoding known.s 2>/dev/null || true; } | grep encoding: > encoded.txt",
          assemble);
    for (char *line = strtok(read_file("encoded.txt", NULL), "\n"); line;
         line = strtok(NULL, "\n"), checked++)
        check_line(target, line + 1);
    cr_assert_gt(checked, 2000);
}

/* clang-format off */
Test(lengths, gfx803) { check_target(0x2a); }
Test(lengths, gfx906) { check_target(0x2f); }
Test(lengths, gfx908) { check_target(0x30); }
Test(lengths, gfx90a) { check_target(0x3f); }
Test(lengths, gfx942) { check_target(0x4c); }
Test(lengths, gfx950) { check_target(0x4f); }
Test(lengths, gfx1013) { check_target(0x42); }
Test(lengths, gfx1030) { check_target(0x36); }
Test(lengths, gfx1151) { check_target(0x4a); }
Test(lengths, gfx1201) { check_target(0x4e); }
Test(lengths, gfx1250) { check_target(0x49); }
/* clang-format on */
