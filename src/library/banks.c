#include "banks/suggest.h"
#include "library/targets.h"

#include <cop/banks.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXPRESSION_SIZE = 256 };

static bool read_access(struct isa isa, const cop_access *given, struct tile_access *read,
                        cop_message *error) {
    struct lds_access *const access = &read->access;
    if (!given->lanes || given->lanes > isa.wave)
        return refuse(error, "there are %zu addresses, but a wave has %u lanes\ngive from 1 to %u",
                      given->lanes, isa.wave, isa.wave);
    *access = (struct lds_access){.isa = isa, .active = low_bits((unsigned)given->lanes)};
    for (size_t lane = 0; lane < given->lanes; lane++) {
        access->addresses[lane] = given->addresses[lane];
        if (access->addresses[lane] > INT32_MAX)
            return refuse(error, "the address of lane %zu is %d\nuse byte addresses from 0 to %u",
                          lane, (int32_t)access->addresses[lane], isa.target->family->max_lds - 1);
    }
    return access_parse_insn(access, given->instruction, error) &&
           access_choose_basis(access, (struct phase_tables){0}, &read->basis, error);
}

static bool take_text(struct buffer *text, char *to, size_t capacity, cop_message *error) {
    const bool ok = !text->failed || out_of_memory(error);
    snprintf(to, capacity, "%s", buffer_text(text));
    buffer_free(text);
    return ok;
}

static bool cost_as_it_is(const struct tile *tile, cop_bank_cost *cost, cop_message *error) {
    struct buffer bases = {0};
    for (const struct tile_access *next = tile->accesses; next < tile->accesses + tile->count;
         next++) {
        struct prediction prediction;
        bool is_new = true;
        predict(&next->access, &next->basis.table, &prediction);
        cost->cycles += prediction.cycles;
        cost->ways = MAX(cost->ways, prediction.ways);
        for (const struct tile_access *earlier = tile->accesses; earlier < next; earlier++)
            is_new &= !basis_equal(&earlier->basis, &next->basis);
        if (is_new) {
            buffer_puts(&bases, bases.size ? "; " : "");
            banks_put_basis(&next->basis, &bases);
        }
    }
    return take_text(&bases, cost->basis, sizeof cost->basis, error);
}

cop_status cop_banks_predict(const char *target, unsigned wave, const cop_access *access,
                             cop_bank_cost *cost, cop_message *error) {
    struct tile_access read;
    struct isa isa;
    *cost = (cop_bank_cost){0};
    return status_of(isa_named(target, wave, &isa, error) &&
                         read_access(isa, access, &read, error) &&
                         cost_as_it_is(&(struct tile){&read, 1}, cost, error),
                     error);
}

static bool suggest(const struct tile *tile, char expression[EXPRESSION_SIZE], cop_bank_cost *cost,
                    cop_message *error) {
    struct lds_layout best[LAYOUT_KINDS];
    struct buffer text = {0};
    if (!cost_as_it_is(tile, cost, error))
        return false;
    if (suggest_layouts(tile, best)) {
        cost->cycles = best[0].cycles;
        cost->ways = best[0].ways;
        layout_write_general(&best[0], "address", &text);
    } else {
        buffer_puts(&text, "address");
    }
    return take_text(&text, expression, EXPRESSION_SIZE, error);
}

cop_status cop_banks_suggest(const char *target, unsigned wave, const cop_access *accesses,
                             size_t count, uint32_t pitch, char expression[EXPRESSION_SIZE],
                             cop_bank_cost *cost, cop_message *error) {
    struct isa isa;
    *cost = (cop_bank_cost){0};
    if (!count || count > LIMIT_ACCESSES || pitch > LIMIT_PITCH)
        return status_of(refuse(error,
                                "the tile has %zu accesses, and rows of %u bytes\ngive 1 to %d "
                                "accesses, and a pitch of at most %d",
                                count, pitch, LIMIT_ACCESSES, LIMIT_PITCH),
                         error);
    struct tile_access *const read = calloc(count, sizeof *read);
    bool ok = (read || out_of_memory(error)) && isa_named(target, wave, &isa, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_access(isa, &accesses[i], &read[i], error);
    ok = ok && suggest(&(struct tile){read, count, pitch}, expression, cost, error);
    free(read);
    return status_of(ok, error);
}
