#include "library/targets.h"

#include "isa/example.h"
#include "model/meaning.h"
#include "probe/blob.h"

#include <cop/targets.h>

bool isa_named(const char *target, unsigned wave, struct isa *isa, cop_message *error) {
    struct target_id id;
    if (!target_id_parse(target, &id, error) ||
        (wave && !target_check_wave(id.target, wave, error)))
        return false;
    *isa = (struct isa){id.target, wave ? wave : target_default_wave(id.target)};
    return true;
}

const char *cop_target_name(size_t index) {
    return index < target_count ? targets[index].name : NULL;
}

int64_t cop_target_get(const char *target, const char *name) {
    struct isa isa;
    cop_message ignored;
    if (!isa_named(target, 0, &isa, &ignored))
        return -1;
    const struct {
        const char *name;
        int64_t value;
    } facts[] = {
        {"wave", isa.wave},
        {"max_lds", isa.target->family->max_lds},
        {"wave32", target_in(isa.target, WITH_WAVE32)},
        {"wave64", target_in(isa.target, WITH_WAVE64)},
        {"agprs", target_in(isa.target, WITH_AGPRS)},
        {"gds", target_in(isa.target, WITH_GDS)},
        {"xnack", (isa.target->features & XNACK) != 0},
        {"sramecc", (isa.target->features & SRAMECC) != 0},
        {"generic", isa.target->generic},
        {"patchable", blob_find(isa.target) != NULL},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (strcmp(facts[i].name, name) == 0)
            return facts[i].value;
    return -1;
}

int cop_target_opcode(const char *target, size_t index, cop_opcode *opcode) {
    _Static_assert(sizeof opcode->example >= INSN_TEXT_SIZE, "room for any instruction");
    struct isa isa;
    cop_message ignored;
    if (!isa_named(target, 0, &isa, &ignored))
        return false;
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++) {
        if (!opcode_exists(op, isa.target) || index--)
            continue;
        opcode->mnemonic = opcode_name(op);
        opcode->is_modelled = is_modelled(isa.target, op);
        insn_example_text(isa, op, opcode->example);
        return true;
    }
    return false;
}
