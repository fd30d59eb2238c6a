#include "banks/cost.h"
#include "library/targets.h"

#include <cop/banks.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXPRESSION_SIZE = 256 };

/* An addtid instruction has no address operand, so only its start can be chosen. */
static bool check_fixed_steps(const struct lds_access *access, size_t lanes, cop_message *error) {
    for (size_t lane = 1; access_adds_lane(access) && lane < lanes; lane++)
        if (access->addresses[lane] != access->addresses[0] + BANK_BYTES * lane)
            return refuse(error,
                          "%s puts lane L at M0 + 4*L, so lane %zu cannot be at %u\ngive addresses "
                          "that are 4 bytes apart",
                          access_name(access), lane, access->addresses[lane]);
    return true;
}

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
           check_fixed_steps(access, given->lanes, error) &&
           access_choose_basis(access, (struct phase_tables){0}, &read->basis, error);
}

static bool take_text(struct buffer *text, char *to, size_t capacity, cop_message *error) {
    const bool ok = !text->failed || out_of_memory(error);
    snprintf(to, capacity, "%s", buffer_text(text));
    buffer_free(text);
    return ok;
}

static bool cost_as_it_is(const struct tile *tile, cop_bank_cost *cost, cop_message *error) {
    const struct tile_cost total = tile_cost(tile);
    struct buffer bases = {0};
    cost->cycles = total.cycles;
    cost->ways = total.ways;
    tile_put_bases(tile, &bases);
    return take_text(&bases, cost->basis, sizeof cost->basis, error);
}

static bool give_first_warning(const struct tile *tile, cop_message *message) {
    struct messages warnings = {0};
    for (size_t i = 0; i < tile->count; i++)
        access_find_doubts(&tile->accesses[i].access, &warnings);
    *message = messages_count(&warnings) ? *messages_at(&warnings, 0) : (cop_message){COP_OK};
    const bool ok = !warnings.items.failed || out_of_memory(message);
    buffer_free(&warnings.items);
    return ok;
}

cop_status cop_banks_predict(const char *target, unsigned wave, const cop_access *access,
                             cop_bank_cost *cost, cop_message *message) {
    struct tile_access read;
    const struct tile tile = {&read, 1};
    struct isa isa;
    *cost = (cop_bank_cost){0};
    return status_of(isa_named(target, wave, &isa, message) &&
                         read_access(isa, access, &read, message) &&
                         cost_as_it_is(&tile, cost, message) && give_first_warning(&tile, message),
                     message);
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

static bool check_tile_size(size_t count, uint32_t pitch, cop_message *error) {
    if (!count || count > LIMIT_ACCESSES)
        return refuse(error, "the tile has %zu accesses\ngive 1 to %d", count, LIMIT_ACCESSES);
    return pitch <= LIMIT_PITCH ||
           refuse(error, "the pitch cannot be %u\ngive at most %d bytes", pitch, LIMIT_PITCH);
}

cop_status cop_banks_suggest(const char *target, unsigned wave, const cop_access *accesses,
                             size_t count, uint32_t pitch, char expression[EXPRESSION_SIZE],
                             cop_bank_cost *cost, cop_message *message) {
    struct isa isa;
    *cost = (cop_bank_cost){0};
    if (!check_tile_size(count, pitch, message) || !isa_named(target, wave, &isa, message))
        return message->status;
    struct tile_access *const read = calloc(count, sizeof *read);
    const struct tile tile = {read, count, pitch};
    bool ok = read || out_of_memory(message);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_access(isa, &accesses[i], &read[i], message) &&
             access_check_movable(&read[i].access, message);
    ok = ok && suggest(&tile, expression, cost, message) && give_first_warning(&tile, message);
    free(read);
    return status_of(ok, message);
}
