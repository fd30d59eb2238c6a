#include "banks/phases_file.h"

#include "base/json_load.h"
#include "base/json_writer.h"
#include "base/lines.h"
#include "base/utf8.h"

#include <errno.h>
#include <jansson.h>

static void add_phase(struct buffer *out, uint64_t lanes) {
    json_open_array(out, NULL);
    while (lanes) {
        const struct lane_range range = lanes_take_range(&lanes);
        json_add_words(out, NULL, (const uint32_t[]){range.first, range.last}, NULL, 2, 0);
    }
    json_close_array(out);
}

void phases_write(const struct phase_table *table, struct buffer *out) {
    json_open_object(out, NULL);
    json_open_array(out, "measured");
    json_open_object(out, NULL);
    json_add_string(out, "target", table->isa.target->name);
    json_add_unsigned(out, "wave", table->isa.wave);
    json_add_string(out, "op", opcode_name(table->op));
    json_add_unsigned(out, "banks", table->banks);
    json_open_array(out, "phases");
    for (unsigned phase = 0; phase < table->phase_count; phase++)
        add_phase(out, table->phases[phase]);
    json_close_array(out);
    json_open_array(out, "by");
    json_add_string(out, NULL, table->source);
    json_close_array(out);
    json_close_object(out);
    json_close_array(out);
    json_close_object(out);
    buffer_puts(out, "\n");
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
    copy_printable(
        table->source, sizeof table->source,
        text_of(names.size && !names.failed ? buffer_text(&names) : "an unnamed source"));
    buffer_free(&names);
}

static bool check_members(const json_t *object, cop_message *error) {
    static const struct {
        const char *key;
        json_type type;
        const char *wanted;
    } members[] = {
        {"target", JSON_STRING, "text such as \"gfx942\""},
        {"wave", JSON_INTEGER, "a whole number"},
        {"op", JSON_STRING, "text such as \"ds_read_b128\""},
        {"banks", JSON_INTEGER, "a whole number"},
        {"phases", JSON_ARRAY, "a list"},
    };
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        const json_t *const value = json_object_get(object, members[i].key);
        if (!value || json_typeof(value) != members[i].type)
            return refuse(error,
                          "\"%s\" must be given, as %s\na table has a target, a wave, an op, banks "
                          "and phases",
                          members[i].key, members[i].wanted);
    }
    return true;
}

static bool parse_table(json_t *object, struct phase_table *table, cop_message *error) {
    if (!check_members(object, error))
        return false;
    const char *const target = json_string_value(json_object_get(object, "target"));
    const char *const op = json_string_value(json_object_get(object, "op"));
    const json_int_t wave = json_integer_value(json_object_get(object, "wave"));
    const json_int_t banks = json_integer_value(json_object_get(object, "banks"));
    json_t *const phases = json_object_get(object, "phases");
    struct target_id id;
    uint64_t seen = 0;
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
