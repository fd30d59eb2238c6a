#include "backend/gpu/prefill.h"

enum { NEVER_STORED = 1 };

/* It changes from word to word, so that no plausible row of results equals it. */
static uint32_t pattern_word(size_t at) {
    return UINT32_C(0xdeadc0de) + (uint32_t)(at / 4) * UINT32_C(0x9e3779b1);
}

static uint8_t pattern_byte(size_t at) {
    return (uint8_t)(pattern_word(at) >> 8 * (at % 4));
}

void prefill_write(const struct job *job, bool second, uint8_t *output) {
    for (size_t at = 0; at < job->grid.output_size; at += 4)
        store32(output + at, second ? ~pattern_word(at) : pattern_word(at));
}

static bool holds_pattern(const uint8_t *output, size_t at, size_t size) {
    for (const size_t end = at + size; at < end; at++)
        if (output[at] != pattern_byte(at))
            return false;
    return true;
}

static bool refuse_dead_wave(struct job *job, size_t at) {
    const size_t within = at % job->grid.output_stride;
    const size_t lane =
        (within - MIN(within, job->program.output_prefix)) / job->program.output_row;
    return fail(
        &job->error, COP_FAULT,
        "the probe faulted: a wave ended without storing its results, from lane %zu of "
        "workgroup %zu\ncheck for raw words that this GPU lacks, and for misaligned atomics",
        lane, at / job->grid.output_stride);
}

bool prefill_take(struct job *job, const uint8_t *output) {
    const struct grid *const grid = &job->grid;
    const size_t unit =
        job->program.is_cop_probe ? RESULT_BYTES : 1; /* no more than a wave stores */
    const size_t launched =
        grid->output_size - (size_t)(grid->lanes - grid->last_lanes) * job->program.output_row;
    struct buffer *const causes = &job->causes;
    memcpy(job->output.data, output, grid->output_size);
    buffer_clear(causes);
    for (size_t at = 0; at < launched; at += unit) {
        if (!holds_pattern(output, at, unit))
            continue;
        if (job->must_store)
            return refuse_dead_wave(job, at);
        if (!causes->size) {
            if (!buffer_resize(causes, grid->output_size))
                return out_of_memory(&job->error);
            memset(causes->data, 0, causes->size);
        }
        memset((uint8_t *)causes->data + at, NEVER_STORED, unit);
    }
    return true;
}

void prefill_settle(struct job *job, const uint8_t *second_output) {
    uint8_t *const causes = job->causes.data;
    for (size_t at = 0; at < job->causes.size; at++)
        if ((second_output[at] ^ pattern_byte(at)) != 0xff)
            causes[at] = 0;
}
