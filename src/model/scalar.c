/* Scalar arithmetic. */
#include "model/registers.h"

static struct scalar read_scc(struct model *model, const struct insn *insn) {
    return read_scalar(model, insn, (struct operand){SOURCE_SCC, 1});
}

/* SCC is the carry or borrow for an unsigned type, and the overflow for a signed one. */
static struct scalar add_or_subtract(struct model *model, const struct insn *insn, struct scalar a,
                                     struct scalar b) {
    const struct opcode *const op = insn->op;
    const struct scalar carry = op->flags & CARRY_IN ? read_scc(model, insn) : known(0);
    const struct scalar wide = alu_track_carry(op->function, a, b, carry);
    model->wave->scc = scalar_bits(wide, 32, 1);
    if (type_is_signed(op->type)) {
        const uint64_t addend = op->function == FUNCTION_ADD ? b.value : ~b.value;
        model->wave->scc.value = ((a.value ^ wide.value) & (addend ^ wide.value)) >> 31 & 1;
        model->wave->scc.unknown = wide.unknown >> 31 != 0;
    }
    return scalar_bits(wide, 0, 32);
}

static struct scalar compute(struct model *model, const struct insn *insn, struct scalar a,
                             struct scalar b) {
    const struct opcode *const op = insn->op;
    const bool sets_scc = !(op->flags & KEEPS_SCC);
    if (op->function == FUNCTION_MOVE)
        return a;
    if (op->function == FUNCTION_SELECT)
        return scalar_select(read_scc(model, insn), a, b);
    if (sets_scc && (op->function == FUNCTION_ADD || op->function == FUNCTION_SUB))
        return add_or_subtract(model, insn, a, b);
    const struct scalar result = alu_track(op->function, op->type, a, b);
    if (sets_scc)
        model->wave->scc = scalar_is_nonzero(result);
    return result;
}

/* One field names the register that is read, written, or both. */
static void execute_with_constant(struct model *model, const struct insn *insn) {
    const struct operand result = insn->operands[SLOT_RESULT];
    const uint64_t bits = type_is_signed(insn->op->type)
                              ? (uint64_t)sign_extend(insn->immediate, 16)
                              : insn->immediate;
    const struct scalar constant = known(bits & UINT32_MAX);
    const struct scalar first =
        insn->op->function == FUNCTION_MOVE
            ? constant
            : read_scalar(model, insn, result.count ? result : insn->operands[SLOT_SOURCE0]);
    write_scalar(model, result, compute(model, insn, first, constant));
}

/* Flattened, so that the values stay in machine registers. */
__attribute__((flatten)) void execute_scalar(struct model *model, const struct insn *insn) {
    const struct operand *const operands = insn->operands;
    if (insn->op->format == FORMAT_SOPK) {
        execute_with_constant(model, insn);
        return;
    }
    const struct scalar a = read_scalar(model, insn, operands[SLOT_SOURCE0]);
    if (insn->op->action == ACTION_SAVE_EXEC) {
        const struct operand exec = {REG_EXEC, operands[SLOT_RESULT].count};
        const struct scalar old = read_scalar(model, insn, exec);
        write_scalar(model, operands[SLOT_RESULT], old);
        write_scalar(model, exec, compute(model, insn, a, old));
        return;
    }
    const struct scalar b =
        operands[SLOT_SOURCE1].count ? read_scalar(model, insn, operands[SLOT_SOURCE1]) : known(0);
    const bool cancels = a.unknown && cancels_itself(model, insn);
    write_scalar(model, operands[SLOT_RESULT],
                 compute(model, insn, cancels ? known(0) : a, cancels ? known(0) : b));
}
