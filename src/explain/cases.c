#include "explain/cases.h"

#include <inttypes.h>
#include <stdio.h>

enum { CELL_SIZE = sizeof((struct case_table *)0)->cells[0][0], MOST_CASE_OUTPUTS = 3 };

/* One value of a row: a register, or the pair that holds 64 bits. */
struct value_place {
    unsigned column;
    struct column_type type;
    struct operand_name label;
    bool is_flag; /* an input whose top bit is SCC, or the lane's bit of a mask */
};

struct places {
    size_t count;
    struct value_place items[MOST_COLUMNS];
};

/* What a row shows: the kinds of its inputs and of its first result, and which groups of targets
 * differ from the first. */
struct row_traits {
    unsigned input_kinds; /* a bit each */
    unsigned plain_inputs;
    unsigned result_kind;
    unsigned dissent;
};

struct chooser {
    const struct trials *trials;
    struct places inputs;
    struct places outputs;
    size_t chosen[MOST_CASES];
    struct row_traits chosen_traits[MOST_CASES];
    size_t count;
};

/* The probe gives scalar operands, and then memory, the columns that vector operands leave. The
 * count of the answer is 0 for memory. */
static struct operand operand_in(const struct example *example, struct register_range column,
                                 enum operand_flag direction, unsigned *next_scalar) {
    const struct insn *const insn = &example->insn;
    const struct operand held = {(uint16_t)(REG_V0 + column.first), 1};
    struct use uses[INSN_MAX_USES];
    const unsigned count = insn_uses(example->isa, insn, uses);
    for (unsigned i = 0; i < count; i++)
        if ((uses[i].operand.flags & direction) && !use_is_address(insn, uses[i]) &&
            operands_overlap(uses[i].operand, held))
            return uses[i].operand;
    if (opcode_space(insn->op) != SPACE_NONE)
        return (struct operand){0};
    while (*next_scalar < count) {
        const struct operand operand = uses[(*next_scalar)++].operand;
        const bool is_lane_switch = operand.code == REG_EXEC && direction == OPERAND_READ &&
                                    opcode_unit(insn->op) == UNIT_VALU;
        if ((operand.flags & direction) &&
            (operand.code < SCALAR_REGISTERS || operand.code == SOURCE_SCC) && !is_lane_switch)
            return operand;
    }
    return (struct operand){REG_NULL, 1}; /* the probe also watches what the instruction keeps */
}

static struct operand_name label_of(const struct example *example, struct operand operand,
                                    struct column_type type, enum operand_flag direction) {
    if (!operand.count)
        return direction == OPERAND_READ ? (struct operand_name){"memory"}
                                         : (struct operand_name){"new memory"};
    if (operand.code == SOURCE_SCC)
        return (struct operand_name){"scc"};
    if (operand.type == TYPE_PK_F32)
        operand.count = 1;
    struct operand_name name = operand_name(example->isa.target, operand);
    if (type.bits == 16 && type.parts == (LOW_PART | HIGH_PART) && !strchr(name.text, '.'))
        *put_string(strchr(name.text, '\0'), ".l") = '\0';
    return name;
}

static void find_places(const struct example *example, const struct columns *columns,
                        unsigned count, const struct column_type *types,
                        enum operand_flag direction, struct places *places) {
    const bool is_vector = opcode_unit(example->insn.op) == UNIT_VALU;
    unsigned next_scalar = 0;
    places->count = 0;
    for (unsigned column = 0; column < count; column++) {
        if (!types[column].bits || (types[column].bits == 64 && types[column].parts == HIGH_PART))
            continue;
        const struct operand operand =
            operand_in(example, columns->items[column], direction, &next_scalar);
        /* An atomic returns an input, and the first of a packed pair stands for both. */
        const bool is_returned =
            direction == OPERAND_WRITTEN && operand.count && opcode_has(example->insn.op, STORES);
        const bool is_second =
            operand.type == TYPE_PK_F32 && operand.code != REG_V0 + columns->items[column].first;
        if (operand.code == REG_NULL || is_returned || is_second)
            continue;
        const bool is_flag = operand.code == SOURCE_SCC ||
                             (is_vector && (operand.type == TYPE_MASK || operand.code == REG_VCC));
        places->items[places->count++] = (struct value_place){
            column, types[column], label_of(example, operand, types[column], direction),
            direction == OPERAND_READ && is_flag};
    }
}

struct reading {
    uint64_t bits;
    bool is_undefined;
    bool is_approximate;
};

/* Of a pair of 16-bit values, the low one stands for both. */
static uint64_t narrow(struct column_type type, uint64_t bits) {
    return type.bits == 16 ? (bits >> (type.parts == HIGH_PART ? 16 : 0)) & 0xffff : bits;
}

static struct reading read_input(const cop_record *record, size_t row,
                                 const struct value_place *place) {
    const uint32_t *const word =
        probe_rows(&record->probe) + row * record->probe.row_width + place->column;
    if (place->is_flag)
        return (struct reading){*word >> 31};
    return (struct reading){narrow(place->type, place->type.bits == 64 ? load64(word) : *word)};
}

static struct reading read_output(const cop_record *record, size_t row,
                                  const struct value_place *place) {
    const size_t first = row * record->columns + place->column;
    struct reading reading = {0};
    for (size_t i = 0; i < (place->type.bits == 64 ? 2U : 1U); i++) {
        const struct result_value value = record_value(record, first + i);
        const unsigned bytes = place->type.bits != 16           ? 0xf
                               : place->type.parts == HIGH_PART ? 0xc
                                                                : 0x3;
        reading.bits |= (uint64_t)value.word << 32 * i;
        reading.is_undefined |= (value.undefined & bytes) != 0;
        reading.is_approximate |= value.is_approximate;
    }
    reading.bits = narrow(place->type, reading.bits);
    return reading;
}

/* From the most telling kind of value to the least. */
enum value_kind {
    VALUE_SIGNALLING,
    VALUE_NAN,
    VALUE_INFINITE,
    VALUE_NEGATIVE_ZERO,
    VALUE_DENORMAL,
    VALUE_ALL_ONES,
    VALUE_TOP_BIT,
    VALUE_WIDTH, /* as a count for a shift */
    VALUE_ZERO,
    VALUE_EXTREME,
    VALUE_OTHER,
    VALUE_ONE,
    VALUE_UNDEFINED
};

#define NAN_KINDS (1U << VALUE_NAN | 1U << VALUE_SIGNALLING)
#define PLAIN_KINDS (1U << VALUE_ONE | 1U << VALUE_OTHER)

static enum value_kind integer_kind(unsigned width, uint64_t bits) {
    const uint64_t top = UINT64_C(1) << (width - 1);
    if (bits <= 1)
        return bits ? VALUE_ONE : VALUE_ZERO;
    if (bits == low_bits(width))
        return VALUE_ALL_ONES;
    if (bits == top || bits == top - 1)
        return bits == top ? VALUE_TOP_BIT : VALUE_EXTREME;
    return bits == width ? VALUE_WIDTH : VALUE_OTHER;
}

static enum value_kind kind_of(struct column_type type, struct reading reading) {
    const uint64_t bits = reading.bits;
    if (reading.is_undefined)
        return VALUE_UNDEFINED;
    if (!type.is_float)
        return integer_kind(type.bits, bits);
    if (float_is_nan(type.format, bits))
        return float_is_signalling(type.format, bits) ? VALUE_SIGNALLING : VALUE_NAN;
    if (float_is_infinite(type.format, bits))
        return VALUE_INFINITE;
    if (float_is_zero(type.format, bits))
        return bits ? VALUE_NEGATIVE_ZERO : VALUE_ZERO;
    if (float_is_denormal(type.format, bits))
        return VALUE_DENORMAL;
    return bits == float_one(type.format)                                          ? VALUE_ONE
           : float_magnitude(type.format, bits) == float_infinity(type.format) - 1 ? VALUE_EXTREME
                                                                                   : VALUE_OTHER;
}

static struct row_traits traits_of(const struct chooser *chooser, size_t row) {
    const struct target_group *const groups = chooser->trials->groups;
    const struct value_place *const result = &chooser->outputs.items[0];
    struct row_traits traits = {
        .result_kind = kind_of(result->type, read_output(&groups->record, row, result))};
    for (const struct value_place *input = chooser->inputs.items;
         input < chooser->inputs.items + chooser->inputs.count; input++) {
        const enum value_kind kind = kind_of(input->type, read_input(&groups->record, row, input));
        traits.input_kinds |= 1U << kind;
        traits.plain_inputs += kind == VALUE_ONE;
    }
    for (size_t i = 1; i < chooser->trials->group_count; i++)
        traits.dissent |= (unsigned)!trials_agree_on(groups, &groups[i], row) << i;
    return traits;
}

/* What the chosen rows have shown, in the same terms. */
struct shown {
    unsigned input_kinds;
    unsigned result_kinds;
    bool has_dissent;
    bool has_same_traits;
};

static struct shown shown_of(const struct chooser *chooser, struct row_traits traits) {
    struct shown shown = {.input_kinds = PLAIN_KINDS};
    for (const struct row_traits *old = chooser->chosen_traits;
         old < chooser->chosen_traits + chooser->count; old++) {
        shown.input_kinds |= old->input_kinds;
        shown.result_kinds |= 1U << old->result_kind;
        shown.has_dissent |= old->dissent == traits.dissent;
        shown.has_same_traits |= old->input_kinds == traits.input_kinds &&
                                 old->result_kind == traits.result_kind &&
                                 old->dissent == traits.dissent;
    }
    return shown;
}

/* The weights put first a new difference between groups, then a special float that the instruction
 * makes, then a new kind of input. Among equals, the simplest row wins. */
static int worth_of(const struct chooser *chooser, struct row_traits traits) {
    const struct shown shown = shown_of(chooser, traits);
    const unsigned result = 1U << traits.result_kind;
    const unsigned passed_on =
        traits.input_kinds | (traits.input_kinds & NAN_KINDS ? NAN_KINDS : 0);
    const unsigned new_inputs = traits.input_kinds & ~shown.input_kinds;
    const bool is_new_result = !(shown.result_kinds & result);
    const bool makes_special =
        chooser->outputs.items->type.is_float && !(result & (passed_on | PLAIN_KINDS));
    const bool has_both_zeros =
        traits.input_kinds == (1U << VALUE_ZERO | 1U << VALUE_NEGATIVE_ZERO);
    if (shown.has_same_traits)
        return 0;
    return 100 + (traits.dissent && !shown.has_dissent ? 64 : 0) +
           (makes_special && is_new_result && traits.result_kind <= VALUE_INFINITE ? 32 : 0) +
           (new_inputs ? 24 - __builtin_ctz(new_inputs) : 0) +
           (new_inputs && has_both_zeros ? 8 : 0) + (is_new_result ? 3 : 0) -
           (traits.input_kinds & 1U << VALUE_OTHER ? 8 : 0) -
           4 * __builtin_popcount(traits.input_kinds & ~PLAIN_KINDS) + (int)traits.plain_inputs;
}

static void choose_rows(struct chooser *chooser) {
    const size_t rows = cop_probe_row_count(&chooser->trials->groups->record.probe);
    for (; chooser->count < MOST_CASES; chooser->count++) {
        int best_worth = 0;
        for (size_t row = 0; row < rows; row++) {
            const struct row_traits traits = traits_of(chooser, row);
            if (worth_of(chooser, traits) <= best_worth)
                continue;
            best_worth = worth_of(chooser, traits);
            chooser->chosen[chooser->count] = row;
            chooser->chosen_traits[chooser->count] = traits;
        }
        if (!best_worth)
            return;
    }
}

/* The limits have names in the manner of C++, since their digits say little. */
static struct float_text short_float(enum float_type type, uint64_t bits) {
    const uint64_t magnitude = float_magnitude(type, bits);
    const uint64_t least_normal = UINT64_C(1) << float_format(type).fraction_bits;
    const char *const name = magnitude == 1                          ? "denorm_min"
                             : magnitude == least_normal - 1         ? "denorm_max"
                             : magnitude == least_normal             ? "min"
                             : magnitude == float_infinity(type) - 1 ? "max"
                                                                     : NULL;
    struct float_text shown = float_text(type, bits);
    if (name)
        snprintf(shown.text, sizeof shown.text, "%s%s", float_is_negative(type, bits) ? "-" : "",
                 name);
    return shown;
}

/* A resulting NaN has its bits too, since generations differ in which one they give. */
static void put_value(char *cell, struct column_type type, struct reading reading, bool is_result) {
    char *const end = strchr(cell, '\0');
    const size_t room = CELL_SIZE - (size_t)(end - cell);
    const char *const lead = end == cell ? "" : ", ";
    if (reading.is_undefined)
        snprintf(end, room, "%sundefined", lead);
    else if (!type.is_float)
        snprintf(end, room, reading.bits < 256 ? "%s%" PRIu64 : "%s%#" PRIx64, lead, reading.bits);
    else if (is_result && float_is_nan(type.format, reading.bits))
        snprintf(end, room, "%s%s %" PRIx64, lead, float_text(type.format, reading.bits).text,
                 reading.bits);
    else
        snprintf(end, room, "%s%s%s", lead, reading.is_approximate ? "~" : "",
                 short_float(type.format, reading.bits).text);
}

static void fill_headings(const struct chooser *chooser, struct case_table *table) {
    const size_t inputs = chooser->inputs.count;
    for (size_t i = 0; i < inputs; i++)
        snprintf(table->cells[0][i], CELL_SIZE, "%s", chooser->inputs.items[i].label.text);
    for (size_t group = 0; group < chooser->trials->group_count; group++) {
        char *const cell = table->cells[0][inputs + group];
        if (chooser->trials->group_count > 1)
            snprintf(cell, CELL_SIZE, "%c: ", (char)('A' + group));
        for (size_t i = 0; i < chooser->outputs.count; i++)
            snprintf(strchr(cell, '\0'), CELL_SIZE - strlen(cell), "%s%.16s", i ? ", " : "",
                     chooser->outputs.items[i].label.text);
    }
}

static void fill_table(const struct chooser *chooser, struct case_table *table) {
    const struct target_group *const groups = chooser->trials->groups;
    const struct places *const inputs = &chooser->inputs;
    const struct places *const outputs = &chooser->outputs;
    table->rows = 1 + chooser->count;
    table->columns = inputs->count + chooser->trials->group_count;
    fill_headings(chooser, table);
    for (size_t line = 1; line < table->rows; line++) {
        const size_t row = chooser->chosen[line - 1];
        for (size_t i = 0; i < inputs->count; i++)
            put_value(table->cells[line][i], inputs->items[i].type,
                      read_input(&groups->record, row, &inputs->items[i]), false);
        for (size_t group = 0; group < chooser->trials->group_count; group++)
            for (const struct value_place *output = outputs->items;
                 output < outputs->items + outputs->count; output++)
                put_value(table->cells[line][inputs->count + group], output->type,
                          read_output(&groups[group].record, row, output), true);
    }
}

void choose_cases(const struct trials *trials, const struct example *example,
                  struct case_table *table) {
    struct chooser chooser = {.trials = trials};
    *table = (struct case_table){0};
    if (!trials->group_count || !works_on_own_row(example->insn.op))
        return;
    const cop_record *const record = &trials->groups->record;
    const struct columns inputs = probe_inputs(&record->probe);
    const struct columns outputs = probe_outputs(&record->probe);
    find_places(example, &inputs, inputs.count, trials->types.inputs, OPERAND_READ,
                &chooser.inputs);
    find_places(example, &outputs, record->columns, trials->types.outputs, OPERAND_WRITTEN,
                &chooser.outputs);
    if (!chooser.inputs.count || chooser.inputs.count > MOST_CASE_INPUTS ||
        !chooser.outputs.count || chooser.outputs.count > MOST_CASE_OUTPUTS)
        return;
    choose_rows(&chooser);
    fill_table(&chooser, table);
}
