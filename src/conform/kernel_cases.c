#include "conform/kernel_cases.h"

enum { DUMPED_ROWS = 24 };

static uint32_t test_input(uint32_t row, uint32_t column) {
    const uint32_t mixed = (ROW_VALUES * row + column + 1) * UINT32_C(0x9e3779b1);
    return (mixed ^ mixed >> 15) * UINT32_C(0x85ebca6b);
}

static void addresses(const struct test_lane *lane, uint32_t *out) {
    out[0] = lane->index;
    out[1] = 16 * lane->index;
    out[2] = 64 * lane->index;
}

static void whole_row(const struct test_lane *lane, uint32_t *out) {
    memcpy(out, lane->in, sizeof lane->in);
}

static void first_value(const struct test_lane *lane, uint32_t *out) {
    out[0] = lane->in[0];
}

static void last_result(const struct test_lane *lane, uint32_t *out) {
    out[RESULTS - 1] = lane->in[3];
}

static void narrow_loads(const struct test_lane *lane, uint32_t *out) {
    out[0] = lane->in[0] >> 8 & 0xff;
    out[1] = (uint32_t)sign_extend(lane->in[0] >> 24, 8);
    out[2] = lane->in[0] & 0xffff;
    out[3] = (uint32_t)sign_extend(lane->in[0] >> 16, 16);
}

static void narrow_stores(const struct test_lane *lane, uint32_t *out) {
    out[0] = (lane->in[0] & 0xff) | (lane->in[1] & 0xff) << 8 | lane->in[2] << 16;
}

static void swapped_pair(const struct test_lane *lane, uint32_t *out) {
    out[0] = lane->in[1];
    out[1] = lane->in[0];
}

/* Each atomic returns what the one before it left. */
static void arithmetic(const struct test_lane *lane, uint32_t *out) {
    const uint32_t *const in = lane->in;
    out[0] = in[0];
    out[1] = out[0] + in[1];
    out[2] = out[1] - in[2];
    out[3] = (int32_t)out[2] < (int32_t)in[3] ? out[2] : in[3];
    out[4] = MAX(out[3], in[1]);
}

static void logic(const struct test_lane *lane, uint32_t *out) {
    out[0] = lane->in[0];
    out[1] = out[0] & lane->in[1];
    out[2] = out[1] | lane->in[2];
    out[3] = out[2] ^ lane->in[3];
    out[4] = lane->in[1];
}

static void wide_sum(const struct test_lane *lane, uint32_t *out) {
    store64(out, load64(lane->in));
    store64(out + 2, load64(lane->in) + load64(lane->in + 2));
}

static void float_sum(const struct test_lane *lane, uint32_t *out) {
    (void)lane;
    out[0] = 0x3fc00000; /* 1.5 */
    out[1] = 0x40700000; /* 1.5 + 2.25 */
}

static void lanes_counted(const struct test_lane *lane, uint32_t *out) {
    out[0] = lane->wave;
}

static void swizzled(const struct test_lane *lane, uint32_t *out) {
    out[0] = test_input(lane->row ^ 16, 0);
    out[1] = test_input(lane->row ^ 3, 1);
}

/* Each lane names the one at its Gray code among eight, to read from it and to write to it. */
static void permuted(const struct test_lane *lane, uint32_t *out) {
    const uint32_t row = lane->row;
    out[0] = test_input(row ^ (row >> 1 & 3), 0);
    out[1] = test_input(row ^ (row >> 1 & 3) ^ (row >> 2 & 1), 1);
}

static void masked(const struct test_lane *lane, uint32_t *out) {
    out[0] = lane->index >= 32 || lane->index % 2 == 0 ? lane->in[0] : 0;
}

static void word_index(const struct test_lane *lane, uint32_t *out) {
    out[0] = 4 * lane->index + 3;
}

static void halfword_indexes(const struct test_lane *lane, uint32_t *out) {
    out[0] = 8 * lane->index | (8 * lane->index + 1) << 16;
}

/* Only the shown rows have data; the padding lanes store zeros, as the fill does. */
static uint32_t dumped_rows(uint32_t word) {
    return word < ROW_VALUES * DUMPED_ROWS ? test_input(word / ROW_VALUES, word % ROW_VALUES) : 0;
}

static void from_another_wave(const struct test_lane *lane, uint32_t *out) {
    out[0] = test_input(lane->row ^ 64, 0);
    out[1] = lane->index;
}

#define STORE "ds_write_b32 v1, v4\n"
#define STORE_ROW "ds_write_b128 v1, v[4:7]\n"
#define LOAD_ROW "ds_read_b128 v[10:13], v1"
#define EXCHANGE STORE "$\nv_xor_b32 v3, 1024, v1\nds_read_b32 v10, v3\nv_mov_b32 v11, v0"

const struct kernel_case kernel_cases[] = {
    {"addresses", "v_mov_b32 v10, v0\nv_mov_b32 v11, v1\nv_mov_b32 v12, v2", 3, addresses},
    {"all-results", "v_mov_b32 v25, v7", RESULTS, last_result},
    {"high-register", "v_mov_b32 v255, v4\nv_mov_b32 v10, v255", 1, first_value},
    {"exec", "s_mov_b32 exec_lo, 0x55555555\nv_mov_b32 v10, v4", 1, masked},
    {"b128", STORE_ROW LOAD_ROW, 4, whole_row},
    {"narrow-loads",
     STORE "ds_read_u8 v10, v1 offset:1\nds_read_i8 v11, v1 offset:3\nds_read_u16 v12, v1\n"
           "ds_read_i16 v13, v1 offset:2",
     4, narrow_loads},
    {"narrow-stores",
     STORE "ds_write_b8 v1, v5 offset:1\nds_write_b16 v1, v6 offset:2\nds_read_b32 v10, v1", 1,
     narrow_stores},
    {"two-addresses",
     "ds_write2_b32 v1, v4, v5 offset0:1 offset1:3\nds_read2_b32 v[10:11], v1 offset0:3 offset1:1",
     2, swapped_pair},
    {"arithmetic-atomics",
     STORE "ds_add_rtn_u32 v10, v1, v5\nds_sub_rtn_u32 v11, v1, v6\nds_min_rtn_i32 v12, v1, v7\n"
           "ds_max_rtn_u32 v13, v1, v5\nds_read_b32 v14, v1",
     5, arithmetic},
    {"logic-atomics",
     STORE "ds_and_rtn_b32 v10, v1, v5\nds_or_rtn_b32 v11, v1, v6\nds_xor_rtn_b32 v12, v1, v7\n"
           "ds_wrxchg_rtn_b32 v13, v1, v5\nds_read_b32 v14, v1",
     5, logic},
    {"wide-atomic",
     "ds_write_b64 v1, v[4:5]\nds_add_rtn_u64 v[10:11], v1, v[6:7]\nds_read_b64 v[12:13], v1", 4,
     wide_sum},
    {"float-atomic",
     "v_mov_b32 v4, 0x3fc00000\nv_mov_b32 v5, 0x40100000\n" STORE
     "ds_add_rtn_f32 v10, v1, v5\nds_read_b32 v11, v1",
     2, float_sum},
    {"contention",
     "v_mov_b32 v3, 8\nv_mov_b32 v4, 1\nds_add_u32 v3, v4\nds_read_b32 v10, v3",
     1,
     lanes_counted,
     {{"lds-fill", "zero"}}},
    {"swizzle", "ds_swizzle_b32 v10, v4 offset:0x401f\nds_swizzle_b32 v11, v5 offset:0x801b", 2,
     swizzled},
    {"permute",
     "v_lshrrev_b32 v3, 1, v0\nv_and_b32 v3, 3, v3\nv_xor_b32 v3, v0, v3\n"
     "v_lshlrev_b32 v3, 2, v3\nds_bpermute_b32 v10, v3, v4\nds_permute_b32 v11, v3, v5",
     2, permuted},
    {"end-of-lds",
     "ds_write_b128 v1, v[4:7] offset:0xfc00\n" LOAD_ROW " offset:0xfc00",
     4,
     whole_row,
     {{"lds", "65536"}}},
    {"fill-words", "ds_read_b32 v10, v1 offset:12", 1, word_index, {{"lds-fill", "index32"}}},
    {"fill-halfwords", "ds_read_b32 v10, v1", 1, halfword_indexes, {{"lds-fill", "index16"}}},
    {"dump",
     STORE_ROW LOAD_ROW,
     4,
     whole_row,
     {{"lds", "1024"}, {"lds-fill", "zero"}, {"lds-dump", "1"}},
     DUMPED_ROWS,
     dumped_rows},
    {"barrier", EXCHANGE, 2, from_another_wave, {{"lds", "8192"}}, 512},
    {"workgroups", EXCHANGE, 2, from_another_wave, {{"group", "256"}}, 640},
};
const size_t kernel_case_count = COUNT_OF(kernel_cases);

static void write_body(const struct target *target, const char *body, struct buffer *text) {
    const char *const barrier = target_in(target, FROM_GFX12)
                                    ? "s_wait_dscnt 0\ns_barrier_signal -1\ns_barrier_wait -1"
                                    : "s_waitcnt lgkmcnt(0)\ns_barrier";
    const char *const place = strchrnul(body, '$');
    buffer_printf(text, "%.*s%s%s", (int)(place - body), body, *place ? barrier : "",
                  *place ? place + 1 : "");
}

static bool define_all(struct values *values, size_t count) {
    if (!values_resize(values, count))
        return false;
    memset(values->words.data, 0, values->words.size);
    memset(values->undefined.data, 0, count);
    return true;
}

static bool add_rows(const struct kernel_case *test, unsigned wave, cop_record *record) {
    cop_probe *const probe = &record->probe;
    const uint32_t rows = test->rows ? test->rows : wave;
    const uint32_t group = probe->options[OPTION_GROUP] ? probe->options[OPTION_GROUP] : rows;
    const uint32_t lds_words = test->expect_lds ? (uint32_t)cop_probe_get(probe, "lds") / 4 : 0;
    if (!define_all(&record->out, rows * test->outs) || !define_all(&record->lds, lds_words))
        return false;
    for (uint32_t row = 0; row < rows; row++) {
        struct test_lane lane = {row, row % group, wave};
        for (uint32_t column = 0; column < ROW_VALUES; column++)
            lane.in[column] = test_input(row, column);
        buffer_append(&probe->rows, lane.in, sizeof lane.in);
        test->expect(&lane, (uint32_t *)record->out.words.data + row * test->outs);
    }
    for (uint32_t word = 0; word < lds_words; word++)
        ((uint32_t *)record->lds.words.data)[word] = test->expect_lds(word);
    return !probe->rows.failed;
}

bool kernel_case_make(const struct kernel_case *test, const struct target_id *target, unsigned wave,
                      cop_record *record, cop_message *error) {
    cop_probe *const probe = &record->probe;
    probe->target = *target;
    probe->settings.value[SETTING_WAVE] = (int32_t)wave;
    probe->options[OPTION_OUTS] = record->columns = test->outs;
    record->has_out = true;
    for (size_t i = 0; i < COUNT_OF(test->settings) && test->settings[i][0]; i++)
        if (cop_probe_set(probe, test->settings[i][0], test->settings[i][1], error) != COP_OK)
            return false;
    write_body(target->target, test->body, &probe->body);
    buffer_printf(&record->texts[TEXT_ID], "%s-wave%u", test->name, wave);
    return (add_rows(test, wave, record) && !probe->body.failed &&
            !record->texts[TEXT_ID].failed) ||
           out_of_memory(error);
}
