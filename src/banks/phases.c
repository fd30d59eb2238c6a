#include "banks/phases.h"

#include "base/json_load.h"
#include "base/json_writer.h"
#include "base/lines.h"
#include "isa/renaming.h"

#include <errno.h>
#include <jansson.h>

const struct opcode *ds_opcode_named(const struct target *target, struct text name) {
    const struct opcode *const op = opcode_named_anywhere(name);
    return op && opcode_unit(op) == UNIT_LDS ? opcode_find(target, op->mnemonic) : NULL;
}

/* The family whose LDS is taken to be most like this one's, among those with published tables. */
static unsigned relative_of(const struct target *target) {
    if (target_in(target, GFX900 | GFX908 | GFX90A))
        return GFX942;
    return target_in(target, ANY_GFX10) ? GFX11XX : target->family->bit;
}

static unsigned served_size(const struct opcode *op) {
    return MAX(opcode_behaviour(op)->bytes, BANK_BYTES);
}

/* How well a table suits an access; 0 if not at all. */
static unsigned likeness(const struct phase_table *table, struct isa isa, const struct opcode *op) {
    const unsigned size = served_size(op);
    const unsigned table_size = served_size(table->op);
    const bool same_family = table->isa.target->family == isa.target->family;
    if ((!same_family && !target_in(table->isa.target, relative_of(isa.target))) ||
        (size != table_size && !(size == 12 && table_size == 16)) || table->isa.wave > isa.wave)
        return 0;
    const bool stores = opcode_has(op, STORES);
    const bool traits[] = {same_family,
                           size == table_size,
                           table->op->mnemonic == op->mnemonic,
                           stores == opcode_has(table->op, STORES),
                           table->isa.wave == isa.wave,
                           table->isa.target == isa.target};
    unsigned score = 1;
    for (size_t i = 0; i < COUNT_OF(traits); i++) /* the weightiest first */
        score = 2 * score + traits[i];
    return score;
}

bool basis_choose(struct basis *basis, struct isa isa, const struct opcode *op,
                  const struct phase_table *tables, size_t count, cop_message *error) {
    unsigned best = 0;
    for (size_t i = 0; i < (tables ? count : published_count); i++) {
        struct phase_table table;
        if (tables)
            table = tables[i];
        else
            published_table(i, &table);
        if (likeness(&table, isa, op) <= best)
            continue;
        best = likeness(&table, isa, op);
        *basis = (struct basis){table, table.op != op || table.isa.target != isa.target ||
                                           table.isa.wave != isa.wave};
    }
    return best || refuse(error,
                          "%s has no table of phases for %s on %s in wave%u, and none to "
                          "extrapolate from\non such a GPU, 'cop banks --discover' writes one for "
                          "--phases FILE",
                          tables ? "the file" : "cop", opcode_name(op), isa.target->name, isa.wave);
}

/* Takes the lowest run of lanes off a set that is not empty. */
static void take_range(uint64_t *lanes, unsigned *first, unsigned *last) {
    *first = *last = (unsigned)__builtin_ctzll(*lanes);
    while (*last + 1 < MOST_LANES && *lanes >> (*last + 1) & 1)
        ++*last;
    *lanes &= ~low_bits(*last + 1);
}

void put_ranges(struct buffer *text, uint64_t lanes) {
    for (unsigned first, last; lanes;) {
        take_range(&lanes, &first, &last);
        buffer_printf(text, "%u", first);
        if (last > first)
            buffer_printf(text, "-%u", last);
        buffer_puts(text, lanes ? ", " : "");
    }
}

void phases_write(const struct phase_table *table, struct buffer *text) {
    buffer_printf(text,
                  "{\"measured\": [\n  {\"target\": \"%s\", \"wave\": %u, \"op\": \"%s\", "
                  "\"banks\": %u, \"phases\": [",
                  table->isa.target->name, table->isa.wave, opcode_name(table->op), table->banks);
    for (unsigned phase = 0; phase < table->phase_count; phase++) {
        buffer_puts(text, phase ? ", [" : "[");
        for (uint64_t lanes = table->phases[phase]; lanes;) {
            unsigned first, last;
            take_range(&lanes, &first, &last);
            buffer_printf(text, "[%u,%u]%s", first, last, lanes ? "," : "]");
        }
    }
    buffer_puts(text, "], \"by\": [");
    json_add_string(text, NULL, table->source);
    buffer_puts(text, "]}\n]}\n");
}

static bool parse_phase(json_t *ranges, struct phase_table *table, uint64_t *seen,
                        cop_message *error) {
    uint64_t lanes = 0;
    for (size_t i = 0; i < json_array_size(ranges); i++) {
        json_int_t first, last;
        if (json_unpack(json_array_get(ranges, i), "[II!]", &first, &last) != 0 || first < 0 ||
            first > last || last >= table->isa.wave)
            return refuse(error,
                          "phase %u has a bad range of lanes\nwrite [first, last], from 0 to %u",
                          table->phase_count, table->isa.wave - 1);
        lanes |= low_bits((unsigned)last + 1) & ~low_bits((unsigned)first);
    }
    if (!lanes)
        return refuse(error, "phase %u has no lanes\nwrite it like [[0,3],[20,23]]",
                      table->phase_count);
    if (lanes & *seen)
        return refuse(error, "lane %d is in two phases\nput each lane in one",
                      __builtin_ctzll(lanes & *seen));
    *seen |= lanes;
    table->phases[table->phase_count++] = lanes;
    return true;
}

static void parse_source(json_t *by, struct phase_table *table) {
    struct buffer names = {0};
    for (size_t i = 0; i < json_array_size(by); i++)
        if (json_is_string(json_array_get(by, i)))
            buffer_printf(&names, "%s%s", names.size ? " and " : "",
                          json_string_value(json_array_get(by, i)));
    snprintf(table->source, sizeof table->source, "%s",
             names.size && !names.failed ? buffer_text(&names) : "an unnamed source");
    for (char *at = table->source; *at; at++)
        *at = *at >= ' ' && *at <= '~' ? *at : '?';
    buffer_free(&names);
}

static bool parse_table(json_t *object, struct phase_table *table, cop_message *error) {
    const char *target, *op;
    json_int_t wave, banks;
    json_t *phases;
    json_error_t fault;
    struct target_id id;
    uint64_t seen = 0;
    if (json_unpack_ex(object, &fault, 0, "{ss sI ss sI so}", "target", &target, "wave", &wave,
                       "op", &op, "banks", &banks, "phases", &phases) != 0)
        return refuse(error, "%s\na table has a target, a wave, an op, banks and phases",
                      fault.text);
    if (wave != 32 && wave != 64)
        return refuse(error, "the wave cannot be %lld\nuse 32 or 64", (long long)wave);
    if (!target_id_parse(target, &id, error) ||
        !target_check_wave(id.target, (unsigned)wave, error))
        return false;
    if (banks < 4 || banks > MOST_BANKS || banks % 4)
        return refuse(error, "there cannot be %lld banks\nuse a multiple of 4, up to %d",
                      (long long)banks, MOST_BANKS);
    *table = (struct phase_table){
        {id.target, (unsigned)wave}, ds_opcode_named(id.target, text_of(op)), (unsigned)banks};
    if (!table->op)
        return refuse(error, "%s has no DS instruction '%.64s'\n'cop ops --target %s' lists them",
                      id.target->name, op, id.target->name);
    for (size_t i = 0; i < json_array_size(phases); i++)
        if (!parse_phase(json_array_get(phases, i), table, &seen, error))
            return false;
    parse_source(json_object_get(object, "by"), table);
    return seen == low_bits(table->isa.wave) ||
           refuse(error, "lane %d is in no phase\nput each lane in one", __builtin_ctzll(~seen));
}

bool phases_parse(struct text text, struct buffer *tables, cop_message *error) {
    json_error_t fault;
    if (!check_not_utf16(text, error))
        return false;
    text = text_without_bom(text);
    json_t *const root = json_load_text(text, 0, &fault);
    if (!root && errno == ENOMEM)
        return out_of_memory(error);
    if (!root) {
        message_format(error, COP_REFUSED, "%s\nit must be JSON, as --discover writes it",
                       fault.text);
        error->line = (uint32_t)MAX(fault.line, 1);
        error->column = (uint32_t)MAX(fault.column, 1);
        return false;
    }
    json_t *const list = json_object_get(root, "measured");
    bool ok = json_array_size(list) ||
              refuse(error, "the file has no tables\nlist them under \"measured\"");
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        struct phase_table table;
        cop_message cause;
        ok = parse_table(json_array_get(list, i), &table, &cause) ||
             refuse(error, "table %zu: %s\n%s", i + 1, cause.text, cause.remedy);
        if (ok)
            buffer_append(tables, &table, sizeof table);
    }
    json_decref(root);
    return ok && (!tables->failed || out_of_memory(error));
}

void banks_put_basis(const struct basis *basis, struct buffer *text) {
    const struct phase_table *const table = &basis->table;
    buffer_printf(text, "%s%s %s, wave%u", basis->extrapolated ? "extrapolated from " : "",
                  table->isa.target->name, opcode_name(table->op), table->isa.wave);
}
