/* --measure and --discover: the timed body, and the solver on synthetic timings. */
#include "banks/discover.h"
#include "banks/phases_file.h"
#include "banks/predict.h"
#include "support/probes.h"

#include <stdlib.h>

static struct lds_access access_for(const struct target *target, const char *op) {
    struct lds_access access = {{target, target_default_wave(target)}};
    cop_message error;
    cr_assert(access_parse_insn(&access, op, &error), "%s", error.text);
    return access;
}

static bool starts_family(const struct target *target) {
    return !target->generic && (target == targets || target[-1].family != target->family);
}

/* The clock is replaced by a count of the accesses so far, which an atomic keeps in LDS. */
Test(bank_timing, the_body_times_its_accesses_and_an_empty_loop) {
    for (const struct target *target = targets; target < targets + target_count; target++) {
        if (!starts_family(target))
            continue;
        const struct lds_access access = access_for(target, "ds_add_u32");
        const char *const wait =
            target_in(target, FROM_GFX12) ? "s_wait_dscnt 0" : "s_waitcnt lgkmcnt(0)";
        struct buffer timed = {0};
        struct buffer body = {0};
        size_t columns;
        timing_write_body(&access, &timed);
        write_text("timed.s", buffer_text(&timed));
        sh_ok("cop encode --target %s timed.s", target->name);
        buffer_puts(&body, "v_mov_b32 v12, 1\n");
        for (struct text rest = text_of(buffer_text(&timed)), line; text_next_line(&rest, &line);) {
            if (text_compare(line, text_of(shader_clock(target)->text)) == 0)
                buffer_printf(&body, "ds_read_b32 v3, v4\n%s\nv_readfirstlane_b32 s8, v3\n", wait);
            else
                buffer_printf(&body, "%.*s\n", (int)line.length, line.start);
        }
        const cop_record *const record =
            run_on_model(format_text("target=%s lds-fill=zero strict=1", target->name),
                         buffer_text(&body), "64 0 / 64 1");
        cr_assert(!cop_record_error(record), "%s", cop_record_error(record)->text);
        const uint32_t *const row = cop_record_out(record, &columns).words + 2 * PROBE_SAMPLES;
        for (size_t i = 0; i < PROBE_SAMPLES; i++)
            cr_assert(row[2 * i] == TIMED_ACCESSES && row[2 * i + 1] == 0, "%s", target->name);
        buffer_free(&timed);
        buffer_free(&body);
    }
}

Test(bank_timing, a_clock_of_20_bits_may_wrap_around) {
    struct target_id id;
    cop_message error;
    cr_assert(target_id_parse("gfx1100", &id, &error));
    cr_assert_eq(timing_sample(id.target, 0x00a00U - 0xffe00U, 0x200), 10.0);
}

Test(bank_timing, summarises) {
    double samples[] = {900, 4, 1, 3, 2, 6, 5, 7};
    const struct timing_summary summary = timing_summarise(samples, COUNT_OF(samples));
    cr_assert(summary.median == 4.5 && summary.spread == 3 && summary.least == 1 &&
              summary.most == 900);
}

/* A latency, `cost` for each predicted cycle, jitter of about `noise`, and a stall now and then. */
static bool solve(const struct phase_table *truth, double cost, double noise,
                  struct phase_table *found, cop_message *error) {
    const struct lds_access model = access_for(truth->isa.target, opcode_name(truth->op));
    struct buffer plan = {0};
    unsigned seed = truth->banks + truth->phase_count;
    cr_assert(discover_plan(&model, &plan, error));
    const size_t count = plan.size / sizeof model;
    double *const samples = calloc(count * PROBE_SAMPLES, sizeof *samples);
    cr_assert(samples && count < 5000);
    for (size_t i = 0; i < count; i++) {
        struct prediction prediction;
        predict((const struct lds_access *)plan.data + i, truth, &prediction);
        for (size_t j = 0; j < PROBE_SAMPLES; j++) {
            double jitter = -6;
            for (unsigned k = 0; k < 12; k++)
                jitter += rand_r(&seed) / (double)RAND_MAX;
            samples[i * PROBE_SAMPLES + j] =
                60 + cost * prediction.cycles + noise * jitter + (rand_r(&seed) % 25 ? 0 : 300);
        }
    }
    const bool solved = discover_solve(&model, samples, found, error);
    free(samples);
    buffer_free(&plan);
    return solved;
}

Test(bank_timing, discovers_every_published_table_through_noise) {
    for (size_t i = 0; i < published_count; i++) {
        struct phase_table truth, found;
        struct buffer text = {0};
        struct buffer read = {0};
        cop_message error;
        published_table(i, &truth);
        cr_assert(solve(&truth, 2, 0.8, &found, &error), "table %zu: %s", i, error.text);
        phases_write(&found, &text);
        cr_assert(phases_parse(text_of(buffer_text(&text)), &read, &error), "%s", error.text);
        const struct phase_table *const table = read.data;
        cr_assert_eq(table->banks, truth.banks, "table %zu", i);
        cr_assert_arr_eq(table->phases, truth.phases, sizeof truth.phases, "table %zu", i);
        buffer_free(&text);
        buffer_free(&read);
    }
}

Test(bank_timing, refuses_timings_that_say_nothing) {
    struct phase_table truth, found;
    cop_message error;
    published_table(10, &truth);
    cr_assert(!solve(&truth, 0, 1, &found, &error));
    assert_contains(error.text, "no bank conflicts");
    cr_assert(!solve(&truth, 1, 2.5, &found, &error));
    assert_contains(error.text, "too noisy");
}
