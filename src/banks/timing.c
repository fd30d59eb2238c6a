#include "banks/timing.h"

#include "isa/counters.h"
#include "record/record.h"

#include <stdlib.h>

/* clang-format off */
static const struct shader_clock clocks[] = {
    {ANY_GFX9,  "s_memtime s[8:9]",                                    UINT32_MAX},
    {ANY_GFX10, "s_memtime s[8:9]",                                    UINT32_MAX},
    {GFX11XX,   "s_getreg_b32 s8, hwreg(HW_REG_SHADER_CYCLES, 0, 20)", 0xfffff},
    {GFX120X,   "s_getreg_b32 s8, hwreg(HW_REG_SHADER_CYCLES_LO)",     UINT32_MAX},
    {GFX125X,   "s_get_shader_cycles_u64 s[8:9]",                      UINT32_MAX},
};
/* clang-format on */

const struct shader_clock *shader_clock(const struct target *target) {
    const struct shader_clock *clock = clocks;
    while (!target_in(target, clock->families))
        clock++;
    return clock;
}

enum { UNROLLED = 8, FIRST_DIFFERENCE = 16 /* s16 */, BATCH = 256 };

static void write_clock_read(const struct target *target, struct buffer *body) {
    buffer_printf(body, "%s\n", shader_clock(target)->text);
    buffer_puts(body,
                target_in(target, FROM_GFX12) ? "s_wait_kmcnt 0\n" : "s_waitcnt lgkmcnt(0)\n");
}

/* The same instruction on registers of our own: zeros as data, and a result that nothing reads. */
static void print_timed_insn(const struct lds_access *access, char text[INSN_TEXT_SIZE]) {
    static const uint16_t registers[SLOT_COUNT] = {
        [SLOT_RESULT] = 28, [SLOT_ADDRESS] = FIRST_INPUT, [SLOT_DATA0] = 12, [SLOT_DATA1] = 16};
    struct insn insn = access->insn;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        if (insn.operands[slot].count)
            insn.operands[slot].code = REG_V0 + registers[slot];
    *insn_print(text, access->isa, &insn) = '\0';
}

/* Each access is waited for, so that no cycle of a conflict hides behind the next one's issue. */
void timing_write_body(const struct lds_access *access, struct buffer *body) {
    const struct target *const target = access->isa.target;
    char insn[INSN_TEXT_SIZE];
    print_timed_insn(access, insn);
    buffer_printf(body, "s_mov_b32 m0, %d\nv_cmpx_ne_u32 0, v5\ns_nop 4\n",
                  access_adds_lane(access) ? 0 : -1);
    for (unsigned loop = 0; loop < 2 * PROBE_SAMPLES; loop++) {
        buffer_printf(body, "s_mov_b32 s11, %d\n", TIMED_ACCESSES / UNROLLED);
        write_clock_read(target, body);
        buffer_printf(body, "s_mov_b32 s10, s8\nloop%u:\n", loop);
        for (unsigned i = 0; i < UNROLLED; i++)
            buffer_printf(body, "%s\n%s\n", loop % 2 ? "" : insn, ds_wait_text(target, 0).text);
        buffer_printf(body, "s_sub_u32 s11, s11, 1\ns_cmp_lg_u32 s11, 0\ns_cbranch_scc1 loop%u\n",
                      loop);
        write_clock_read(target, body);
        buffer_printf(body, "s_sub_u32 s%u, s8, s10\n", FIRST_DIFFERENCE + loop);
    }
    for (unsigned loop = 0; loop < 2 * PROBE_SAMPLES; loop++)
        buffer_printf(body, "v_mov_b32 v%u, s%u\n", FIRST_RESULT + loop, FIRST_DIFFERENCE + loop);
}

double timing_sample(const struct target *target, uint32_t with, uint32_t without) {
    const uint32_t mask = shader_clock(target)->mask;
    return ((double)(with & mask) - (double)(without & mask)) / (double)TIMED_ACCESSES;
}

static bool make_probe(cop_probe *probe, const cop_probe *settings, const struct buffer *body,
                       const struct lds_access *access, cop_message *error) {
    uint32_t rows[MAX_LANES][ROW_VALUES] = {{0}};
    const uint32_t most = access->isa.target->family->max_lds;
    if (access_reach(access) > most)
        return refuse(error,
                      "the access goes beyond the %u bytes of LDS that %s has\nuse lower "
                      "addresses",
                      most, access->isa.target->name);
    for (unsigned lane = 0; lane < access->isa.wave; lane++) {
        rows[lane][0] = access->addresses[lane];
        rows[lane][1] = access_has_lane(access, lane);
    }
    if (!probe_copy(probe, settings, error))
        return false;
    probe->settings.value[SETTING_LDS] = (int32_t)round_up((uint32_t)access_reach(access), 4096);
    return cop_probe_set_body(probe, body->data, body->size, error) == COP_OK &&
           cop_probe_set_rows(probe, &rows[0][0], access->isa.wave, error) == COP_OK;
}

static bool take_samples(const cop_record *record, const struct lds_access *access, double *samples,
                         cop_message *error) {
    size_t columns;
    if (cop_record_error(record)) {
        *error = *cop_record_error(record);
        return false;
    }
    const uint32_t *const words = cop_record_out(record, &columns).words;
    const uint32_t *const row = words + columns * (size_t)__builtin_ctzll(access->active);
    for (size_t i = 0; i < PROBE_SAMPLES; i++)
        samples[i] = timing_sample(access->isa.target, row[2 * i], row[2 * i + 1]);
    return true;
}

bool timing_run(cop_runner *runner, const cop_probe *settings, const struct lds_access *accesses,
                size_t count, double *samples, cop_message *error) {
    cop_record *records[BATCH] = {0};
    const cop_probe *probes[BATCH];
    struct buffer body = {0};
    timing_write_body(accesses, &body);
    bool ok = !body.failed || out_of_memory(error);
    for (size_t first = 0; ok && first < count; first += BATCH) {
        const size_t size = MIN(count - first, BATCH);
        for (size_t i = 0; ok && i < size; i++) {
            ok = (records[i] || (records[i] = cop_record_new()) || out_of_memory(error)) &&
                 make_probe(&records[i]->probe, settings, &body, &accesses[first + i], error);
            probes[i] = ok ? &records[i]->probe : NULL;
        }
        if (ok)
            cop_run_many(runner, probes, records, size);
        for (size_t i = 0; ok && i < size; i++)
            ok = take_samples(records[i], &accesses[first + i],
                              samples + (first + i) * PROBE_SAMPLES, error);
    }
    for (size_t i = 0; i < BATCH; i++)
        cop_record_free(records[i]);
    buffer_free(&body);
    return ok;
}

static int compare_samples(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

struct timing_summary timing_summarise(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_samples);
    return (struct timing_summary){(samples[(count - 1) / 2] + samples[count / 2]) / 2,
                                   samples[count - 1 - count / 4] - samples[count / 4], samples[0],
                                   samples[count - 1]};
}
