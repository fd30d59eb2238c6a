#include "conform/scaffold.h"

#include "model/meaning.h"

#include <inttypes.h>
#include <stdio.h>

enum { FIRST_FREE_SGPR = 12, RELATIVE_INDEX = 2 };

void scaffold_add(struct scaffold *scaffold, enum stage stage, const char *format, ...) {
    char line[INSN_TEXT_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    buffer_printf(&scaffold->stages[stage], "%s\n", line);
}

void scaffold_pause(struct scaffold *scaffold, enum stage stage, enum pause pause) {
    put_pause(&scaffold->stages[stage], scaffold->draft->isa.target, pause);
}

static void give_role(struct scaffold *scaffold, struct operand registers, unsigned roles) {
    for (unsigned i = 0; i < registers.count; i++)
        scaffold->roles[registers.code + i] |= (uint8_t)(ROLE_TAKEN | roles);
}

static bool is_result_register(unsigned code) {
    return code >= REG_V0 + FIRST_RESULT && code < REG_V0 + FIRST_RESULT + RESULTS;
}

static struct operand take_free(struct scaffold *scaffold, unsigned code, unsigned count,
                                unsigned role) {
    for (unsigned found = 0; found < count;) {
        const bool is_free = !scaffold->roles[code + found] &&
                             !(role == ROLE_INPUT && is_result_register(code + found));
        found = is_free ? found + 1 : 0;
        code += is_free ? 0 : count > 1 ? 2 : 1;
    }
    const struct operand taken = {(uint16_t)code, (uint8_t)count};
    give_role(scaffold, taken, role);
    return taken;
}

struct operand scaffold_new_input(struct scaffold *scaffold, unsigned count) {
    return take_free(scaffold, REG_V0 + FIRST_INPUT, count, ROLE_INPUT);
}

struct operand scaffold_new_output(struct scaffold *scaffold, unsigned count) {
    return take_free(scaffold, REG_V0 + FIRST_RESULT, count, ROLE_OUTPUT);
}

struct operand scaffold_new_sgprs(struct scaffold *scaffold, unsigned count) {
    return take_free(scaffold, FIRST_FREE_SGPR, count, ROLE_TAKEN);
}

static bool is_vector(struct operand operand) {
    return operand.code >= REG_V0;
}

static bool is_scalar_register(struct operand operand) {
    return (operand.code < SCALAR_REGISTERS && operand.code != REG_NULL) ||
           operand.code == SOURCE_SCC;
}

static bool has_address(const struct opcode *op) {
    const enum unit unit = opcode_unit(op);
    return unit == UNIT_SMEM || unit == UNIT_VMEM ||
           (unit == UNIT_LDS && !opcode_has(op, CROSSES_LANES));
}

/* Whether it addresses memory, as opposed to being a value that a row should give. */
static bool is_address(const struct insn *insn, struct use use) {
    return has_address(insn->op) &&
           (copies_to_lds(insn) ||
            (use.slot != SLOT_RESULT && use.slot != SLOT_DATA0 && use.slot != SLOT_DATA1));
}

static uint32_t m0_for(const struct insn *insn) {
    if (insn_mnemonic(insn) == OP_V_MOVRELSD_2_B32 || insn_mnemonic(insn) == OP_S_MOVRELSD_2_B32 ||
        insn_mnemonic(insn) == OP_V_SWAPREL_B32)
        return RELATIVE_INDEX << 16 | 1; /* an index each for the result and the source */
    if (opcode_has(insn->op, RELATIVE))
        return RELATIVE_INDEX;
    return moves_a_block(insn) ? (uint32_t)low_bits(BLOCK_WORDS) : 0;
}

/* Lists the registers that hold values. M0 makes a relative move reach those after its operands. */
static unsigned list_values(struct scaffold *scaffold, struct use uses[INSN_MAX_USES]) {
    const struct insn *const insn = &scaffold->draft->insn;
    const unsigned all = insn_uses(scaffold->draft->isa, insn, uses);
    const bool is_scalar_unit = opcode_unit(insn->op) <= UNIT_SMEM;
    unsigned count = 0;
    for (unsigned i = 0; i < all; i++) {
        struct use use = uses[i];
        const bool is_named = use.slot != SLOT_COUNT;
        if (!is_vector(use.operand) && !is_scalar_register(use.operand))
            continue;
        if (opcode_has(insn->op, RELATIVE) && is_named)
            use.operand.count += RELATIVE_INDEX;
        if (moves_a_block(insn))
            use.operand.count = MIN(use.operand.count, BLOCK_WORDS);
        give_role(scaffold, use.operand, 0);
        if (use.operand.code == REG_EXEC && !is_named && !is_scalar_unit)
            use.operand.flags &= (uint8_t)~OPERAND_READ;
        if (use.operand.code == REG_M0)
            scaffold_add(scaffold, STAGE_ARM, "s_mov_b32 m0, %#x", m0_for(insn));
        else if (use.operand.code == REG_V0 + 3) /* the other half of VOPD moves it */
            scaffold_add(scaffold, STAGE_FETCH, "v_mov_b32 v3, v4");
        else if (!is_address(insn, use))
            uses[count++] = use;
    }
    return count;
}

static unsigned count_with_role(const struct scaffold *scaffold, unsigned role) {
    unsigned count = 0;
    for (unsigned code = REG_V0; code < OPERAND_CODES; code++)
        count += (scaffold->roles[code] & role) != 0;
    return count;
}

static void set_exec(struct scaffold *scaffold) {
    const struct draft *const draft = scaffold->draft;
    scaffold_add(scaffold, STAGE_ARM, "s_mov_b32 exec_lo, %#" PRIx32, (uint32_t)draft->exec);
    if (draft->isa.wave == 64)
        scaffold_add(scaffold, STAGE_ARM, "s_mov_b32 exec_hi, %#" PRIx32,
                     (uint32_t)(draft->exec >> 32));
}

static void connect_values(struct scaffold *scaffold, const struct use *uses, unsigned count) {
    const struct draft *const draft = scaffold->draft;
    for (const struct use *use = uses; use < uses + count; use++)
        if (is_vector(use->operand))
            give_role(scaffold, use->operand,
                      (use->operand.flags & OPERAND_READ ? ROLE_INPUT : 0U) |
                          (use->operand.flags & OPERAND_WRITTEN ? ROLE_OUTPUT : 0U));
    for (const struct use *use = uses; use < uses + count; use++) {
        const bool is_kept = draft->keeps_old || opcode_has(draft->insn.op, RELATIVE);
        if (!is_vector(use->operand) &&
            ((use->operand.flags & OPERAND_READ) || opcode_has(draft->insn.op, RELATIVE)))
            scaffold_feed_scalar(scaffold, *use);
        if (is_vector(use->operand) && is_kept &&
            count_with_role(scaffold, ROLE_INPUT) + use->operand.count + ROW_VALUES <= MOST_COLUMNS)
            give_role(scaffold, use->operand, ROLE_INPUT);
    }
    for (const struct use *use = uses; use < uses + count; use++)
        if (!is_vector(use->operand) && (use->operand.flags & OPERAND_WRITTEN))
            scaffold_show_scalar(scaffold, *use);
}

/* Whether it keeps SCC is part of what a scalar instruction does. */
static void watch_scc(struct scaffold *scaffold) {
    const struct insn *const insn = &scaffold->draft->insn;
    const struct operand source = insn->operands[SLOT_SOURCE0];
    const bool has_register = source.count && source.code < REG_VCC;
    if (!opcode_has(insn->op, READS_SCC))
        scaffold_add(scaffold, STAGE_ARM, "s_bitcmp1_b32 s%u, 0",
                     has_register ? source.code : scaffold->counter);
    if (!opcode_has(insn->op, WRITES_SCC))
        scaffold_show_scalar(scaffold, (struct use){{SOURCE_SCC, 1}, SLOT_COUNT});
}

static void watch_branch(struct scaffold *scaffold) {
    const struct operand taken = scaffold_new_sgprs(scaffold, 1);
    scaffold_add(scaffold, STAGE_FETCH, "s_mov_b32 s%u, 1", taken.code);
    scaffold_add(scaffold, STAGE_INSN, "s_mov_b32 s%u, 0", taken.code);
    scaffold_show_scalar(scaffold, (struct use){taken, SLOT_RESULT});
}

static bool has_vector_operand(const struct use *uses, unsigned count) {
    while (count && !is_vector(uses[count - 1].operand))
        count--;
    return count > 0;
}

static void build(struct scaffold *scaffold, cop_probe *probe) {
    const struct draft *const draft = scaffold->draft;
    const struct opcode *const op = draft->insn.op;
    const enum action action = meaning_of(op)->action;
    struct use uses[INSN_MAX_USES];
    char text[INSN_TEXT_SIZE];
    const unsigned count = list_values(scaffold, uses);
    *insn_print(text, draft->isa, &draft->insn) = '\0';
    scaffold_add(scaffold, STAGE_INSN, "%s", text);
    if (opcode_has(op, TRANSCENDENTAL) && target_in(draft->isa.target, GFX125X))
        scaffold_add(scaffold, STAGE_INSN, "v_nop"); /* the next instruction may run beside it */
    scaffold->loops = (action == ACTION_SALU || action == ACTION_VALU || action == ACTION_BRANCH) &&
                      !has_vector_operand(uses, count);
    if (scaffold->loops)
        scaffold->counter = scaffold_new_sgprs(scaffold, 1).code;
    if (draft->exec)
        set_exec(scaffold);
    connect_values(scaffold, uses, count);
    if (opcode_unit(op) == UNIT_SALU && scaffold->loops)
        watch_scc(scaffold);
    if (action == ACTION_BRANCH)
        watch_branch(scaffold);
    if (has_address(op))
        scaffold_memory(scaffold, probe);
    if (draft->exec || opcode_has(op, WRITES_EXEC) ||
        (opcode_has(op, READS_EXEC) && scaffold->loops)) {
        scaffold_pause(scaffold, STAGE_SAVE, WAIT_OPERANDS_READ);
        scaffold_add(scaffold, STAGE_SAVE, "s_mov_b64 exec, -1");
    }
    if (!count_with_role(scaffold, ROLE_OUTPUT)) /* the wave must at least get past it */
        scaffold_add(scaffold, STAGE_DELIVER, "v_mov_b32 %s, v4",
                     NAME(scaffold, scaffold_new_output(scaffold, 1)));
}

static void write_stages(const struct scaffold *scaffold, struct buffer *body) {
    const struct isa isa = scaffold->draft->isa;
    const struct buffer *const stages = scaffold->stages;
    if (scaffold->loops)
        buffer_printf(body, "s_mov_b32 s%u, 0\nnext_lane:\n", scaffold->counter);
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!stages[stage].size)
            continue;
        const bool follows_work = stage != STAGE_FETCH && body->size;
        if (follows_work)
            put_pause(body, isa.target, WAIT_ALU);
        if (stage == STAGE_DELIVER && scaffold->loops) {
            buffer_printf(body, "s_mov_b32 m0, s%u\n", scaffold->counter);
            put_pause(body, isa.target, WAIT_ALU);
        }
        buffer_puts(body, buffer_text(&stages[stage]));
        body->failed |= stages[stage].failed;
    }
    if (scaffold->loops) {
        buffer_printf(body, "s_add_u32 s%u, s%u, 1\n", scaffold->counter, scaffold->counter);
        put_pause(body, isa.target, WAIT_ALU);
        buffer_printf(body, "s_cmp_lt_u32 s%u, %u\ns_cbranch_scc1 next_lane\n", scaffold->counter,
                      isa.wave);
    }
}

static struct register_list list_with_role(const struct scaffold *scaffold, unsigned role) {
    struct register_list list = {0};
    for (unsigned code = REG_V0; code < OPERAND_CODES; code++) {
        if (!(scaffold->roles[code] & role))
            continue;
        if (list.count && code != REG_A0 && (scaffold->roles[code - 1] & role))
            list.ranges[list.count - 1].count++;
        else
            list.ranges[list.count++] = (struct register_range){
                is_agpr(code) ? COLUMN_AGPR : COLUMN_VGPR, (uint8_t)code, 1};
    }
    return list;
}

/* The usual registers stay unnamed, and v4 to v7 always come first, so that usual rows fit. */
static bool name_registers(struct scaffold *scaffold, cop_probe *probe, cop_message *error) {
    give_role(scaffold, (struct operand){REG_V0 + FIRST_INPUT, ROW_VALUES}, ROLE_INPUT);
    struct register_list inputs = list_with_role(scaffold, ROLE_INPUT);
    const struct register_list outputs = list_with_role(scaffold, ROLE_OUTPUT);
    const struct register_range last = outputs.ranges[outputs.count - 1];
    const unsigned end = (unsigned)last.first + last.count;
    const bool are_usual = last.kind == COLUMN_VGPR && outputs.ranges[0].first >= FIRST_RESULT &&
                           end <= FIRST_RESULT + RESULTS;
    if (count_with_role(scaffold, ROLE_INPUT) == ROW_VALUES)
        inputs = (struct register_list){0};
    probe->outputs = are_usual ? (struct register_list){0} : outputs;
    probe->options[OPTION_OUTS] = are_usual ? end - FIRST_RESULT : 0;
    return probe_set_inputs(probe, &inputs, error);
}

static void write_script(const struct draft *draft, struct buffer *body) {
    struct text rest = text_of(draft->script);
    for (struct text line; text_next_line(&rest, &line);) {
        if (text_is(line, "$"))
            put_pause(body, draft->isa.target, WAIT_ALU);
        else
            buffer_printf(body, "%.*s\n", (int)line.length, line.start);
    }
}

bool draft_write(const struct draft *draft, cop_probe *probe, cop_message *error) {
    struct scaffold scaffold = {.draft = draft};
    struct buffer *const body = &probe->body;
    buffer_clear(body);
    probe->settings.value[SETTING_WAVE] = (int32_t)draft->isa.wave;
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++)
        if (draft->settings.value[mode] != UNSET)
            probe->settings.value[mode] = draft->settings.value[mode];
    if (draft->script) {
        write_script(draft, body);
    } else {
        build(&scaffold, probe);
        write_stages(&scaffold, body);
    }
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        buffer_free(&scaffold.stages[stage]);
    if (body->failed)
        return out_of_memory(error);
    ((char *)body->data)[--body->size] = '\0'; /* the last line's end */
    return draft->script || name_registers(&scaffold, probe, error);
}
