#include "inspect/references.h"

#include "probe/body.h"
#include "probe/pauses.h"

/* Compilers finish an address within a few instructions of s_getpc_b64. */
enum { LONGEST_SEQUENCE = 16 };

struct corrector {
    const struct routine *routine;
    const struct buffer *growths;
    uint8_t *copy;
    struct buffer *nops;
    cop_message *error;
};

struct placed {
    struct insn insn; /* its op is NULL for unknown words */
    size_t at, end;   /* in words from the routine's entry */
};

/* A constant that takes the PC to some place: the distance is sign * value + bias. */
struct term {
    struct placed holder;
    int64_t value;
    int64_t sign;
    int64_t bias;
    bool is_literal;
};

static struct placed read_placed(const struct code *code, size_t at) {
    uint32_t words[INSN_MAX_WORDS];
    struct placed placed = {.at = at};
    const unsigned length = code_fetch(code, at, words);
    placed.end = at + length;
    if (!insn_decode(code->isa, words, length, &placed.insn))
        placed.insn.op = NULL;
    return placed;
}

static size_t offset_of(const struct routine *routine, size_t word) {
    return (size_t)(routine->code.bytes - routine->object->bytes) + sizeof(uint32_t) * word;
}

/* The new distance from the end of an instruction to where it used to reach. */
static int64_t new_distance(const struct corrector *corrector, const struct placed *from,
                            int64_t bytes) {
    const uint64_t start = corrector->routine->address + sizeof(uint32_t) * from->at;
    const uint64_t length = sizeof(uint32_t) * (from->end - from->at);
    const struct buffer *const growths = corrector->growths;
    return (int64_t)(grown_address(growths, start + length + (uint64_t)bytes, GROWTH_PADDING) -
                     grown_address(growths, start, GROWTH_BEFORE) - length);
}

static uint8_t *copy_of(const struct corrector *corrector, const struct placed *placed) {
    return corrector->copy + grown_offset(corrector->growths,
                                          offset_of(corrector->routine, placed->at), GROWTH_BEFORE);
}

static bool refuse_reference(const struct corrector *corrector, const struct placed *placed,
                             const char *problem) {
    const struct routine *const routine = corrector->routine;
    const struct text name = routine->name.length ? routine->name : text_of("code without a name");
    return refuse(corrector->error,
                  "the %s at 0x%zx of '" QUOTE "' %s\noverwrite instructions or use a sled, which "
                  "moves nothing",
                  opcode_name(placed->insn.op), sizeof(uint32_t) * placed->at, QUOTED(name),
                  problem);
}

static bool correct_branch(const struct corrector *corrector, struct placed *branch) {
    const struct routine *const routine = corrector->routine;
    const int64_t old = sign_extend(insn_field(&branch->insn, FIELD_IMMEDIATE), 16);
    const int64_t distance = new_distance(corrector, branch, 4 * old) / 4;
    if (distance == old)
        return true;
    if (!routine->name.length)
        return refuse_reference(corrector, branch, "may be data, but would have to change");
    if (distance < INT16_MIN || distance > INT16_MAX)
        return refuse_reference(corrector, branch, "would no longer reach its destination");
    if (branch_is_mishandled(routine->code.isa.target, distance) &&
        insn_format(&branch->insn) == FORMAT_SOPP)
        buffer_append(corrector->nops,
                      &(struct growth){offset_of(routine, branch->end),
                                       routine->address + sizeof(uint32_t) * branch->end,
                                       GROWTH_AFTER, .added = sizeof(uint32_t)},
                      sizeof(struct growth));
    insn_set_field(&branch->insn, FIELD_IMMEDIATE, (uint16_t)distance);
    store32(copy_of(corrector, branch), branch->insn.words[0]);
    return true;
}

static bool holds_only_nops(const uint8_t *start, const uint8_t *end) {
    while (start < end && load32(start) >> 16 == S_NOP_WORD >> 16)
        start += sizeof(uint32_t);
    return start == end;
}

/* A clause may hold only instructions of one kind, and NOPs after its first. So it has to end where
 * anything else comes in. It needs two members, or it becomes a NOP. */
static void correct_clause(const struct corrector *corrector, struct placed *clause) {
    const struct code *const code = &corrector->routine->code;
    const unsigned members = field_get(insn_field(&clause->insn, FIELD_IMMEDIATE), 0, 6) + 1;
    struct placed last = *clause;
    for (unsigned kept = 0; kept < members && last.end < code->count; kept++) {
        const uint8_t *const end =
            copy_of(corrector, &last) + sizeof(uint32_t) * (last.end - last.at);
        last = read_placed(code, last.end);
        const uint8_t *const next = copy_of(corrector, &last);
        if (next == end || (kept && holds_only_nops(end, next)))
            continue;
        insn_set_field(&clause->insn, FIELD_IMMEDIATE, MAX(kept, 1) - 1);
        store32(copy_of(corrector, clause), kept < 2 ? S_NOP_WORD : clause->insn.words[0]);
        return;
    }
}

static bool read_term(const struct placed *holder, enum slot slot, struct term *term) {
    const unsigned code = holder->insn.operands[slot].code;
    if (!is_literal(code) && !is_inline_constant(code))
        return false;
    /* No object is 2 GiB long, so the low word tells the whole distance. */
    *term =
        (struct term){*holder, (int32_t)insn_constant(&holder->insn, slot), 1, 0, is_literal(code)};
    return true;
}

/* A distance keeps its sign, so only the literal's low word changes. */
static bool correct_term(const struct corrector *corrector, const struct placed *from,
                         const struct term *term) {
    const int64_t old = term->sign * term->value + term->bias;
    const int64_t change = new_distance(corrector, from, old) - old;
    if (change && !term->is_literal)
        return refuse_reference(corrector, from, "has its distance in an inline constant");
    if (change)
        store32(copy_of(corrector, &term->holder) + sizeof(uint32_t),
                (uint32_t)(term->value + term->sign * change));
    return true;
}

static bool is_addition(const struct insn *insn) {
    return insn_mnemonic(insn) == OP_S_ADD_U32 || insn_mnemonic(insn) == OP_S_ADD_I32 ||
           insn_mnemonic(insn) == OP_S_ADD_NC_U64;
}

/* Hand-written kernels first put the distance into a register, perhaps with a small constant added,
 * and take its magnitude to go backwards. Keeps track of that register. */
static void note_spare(struct isa isa, const struct placed *step, unsigned *spare,
                       struct term *term) {
    const struct insn *const insn = &step->insn;
    const unsigned result = insn->operands[SLOT_RESULT].code;
    const enum slot slot =
        is_literal(insn->operands[SLOT_SOURCE1].code) ? SLOT_SOURCE1 : SLOT_SOURCE0;
    struct term first;
    struct term second = {0};
    if (read_term(step, slot, &first) &&
        (insn_mnemonic(insn) == OP_S_MOV_B32 ||
         (is_addition(insn) && read_term(step, SLOT_SOURCE0 + SLOT_SOURCE1 - slot, &second) &&
          !second.is_literal))) {
        *spare = result;
        *term = first;
        term->bias = second.value;
    } else if (insn_mnemonic(insn) == OP_S_ABS_I32 && result == *spare &&
               insn->operands[SLOT_SOURCE0].code == result) {
        term->sign = term->value + term->bias < 0 ? -1 : 1;
        term->bias *= term->sign;
    } else if (insn_writes(isa, insn, (struct operand){(uint16_t)*spare, 1})) {
        *spare = OPERAND_CODES;
    }
}

/* Finds the constant that the code adds to the result of s_getpc_b64, or subtracts from it. */
static bool find_term(const struct code *code, const struct placed *getpc, struct term *term) {
    const struct operand low = {getpc->insn.operands[SLOT_RESULT].code, 1};
    unsigned spare = OPERAND_CODES;
    struct placed step = *getpc;
    for (int i = 0; i < LONGEST_SEQUENCE && step.end < code->count; i++) {
        step = read_placed(code, step.end);
        const struct insn *const insn = &step.insn;
        if (!insn->op || opcode_has(insn->op, JUMPS | ENDS | CALLS) ||
            insn_mnemonic(insn) == OP_S_BRANCH)
            return false;
        if (!insn_find_use(code->isa, insn, low, OPERAND_READ | OPERAND_WRITTEN,
                           &(struct use){0})) {
            note_spare(code->isa, &step, &spare, term);
            continue;
        }
        const bool comes_first = insn->operands[SLOT_SOURCE0].code == low.code;
        const bool subtracts = insn_mnemonic(insn) == OP_S_SUB_U32 && comes_first;
        const enum slot other = comes_first ? SLOT_SOURCE1 : SLOT_SOURCE0;
        if ((!subtracts && !is_addition(insn)) ||
            (!comes_first && insn->operands[SLOT_SOURCE1].code != low.code) ||
            insn->operands[SLOT_RESULT].code != low.code ||
            (insn->operands[other].code != spare && !read_term(&step, other, term)))
            return false;
        term->sign *= subtracts ? -1 : 1;
        term->bias *= subtracts ? -1 : 1;
        return true;
    }
    return false;
}

/* Whether anything moves in the routine or after it, which an unknown address might lead to. */
static bool may_disturb(const struct corrector *corrector) {
    const struct routine *const routine = corrector->routine;
    const struct growth *const all = corrector->growths->data;
    for (size_t i = 0; i < corrector->growths->size / sizeof *all; i++)
        if (all[i].rank == GROWTH_PADDING
                ? all[i].shift != 0
                : all[i].address - routine->address <= sizeof(uint32_t) * routine->code.count)
            return true;
    return false;
}

static bool correct_address(const struct corrector *corrector, const struct placed *from) {
    struct term term = {0};
    if (insn_mnemonic(&from->insn) == OP_S_ADD_PC_I64
            ? read_term(from, SLOT_SOURCE0, &term)
            : find_term(&corrector->routine->code, from, &term))
        return correct_term(corrector, from, &term);
    return !may_disturb(corrector) ||
           refuse_reference(corrector, from, "makes an address that cop cannot follow");
}

bool references_correct(const struct routine *routine, const struct buffer *growths, uint8_t *copy,
                        struct buffer *nops, cop_message *error) {
    struct corrector corrector = {routine, growths, NULL, nops, error};
    corrector.copy = copy;
    for (struct placed step = {0}; step.end < routine->code.count;) {
        step = read_placed(&routine->code, step.end);
        if (!step.insn.op)
            continue;
        if (insn_mnemonic(&step.insn) == OP_S_CLAUSE && routine->name.length)
            correct_clause(&corrector, &step);
        if (opcode_has(step.insn.op, BRANCHES) && !correct_branch(&corrector, &step))
            return false;
        if ((insn_mnemonic(&step.insn) == OP_S_GETPC_B64 ||
             insn_mnemonic(&step.insn) == OP_S_ADD_PC_I64) &&
            !correct_address(&corrector, &step))
            return false;
    }
    return true;
}
