#include "isa/tables.h"

const struct opcode *opcode_find(const struct target *target, enum mnemonic mnemonic) {
    const struct opcode *const end = opcode_first(mnemonic + 1U);
    for (const struct opcode *op = opcode_first(mnemonic); op < end; op++)
        if (opcode_exists(op, target))
            return op;
    return NULL;
}

/* Eight characters at a time, with the bit set that makes a letter lower case. tools/isa/indexes.py
 * has the same function. */
static uint64_t hash_name(struct text name) {
    const uint64_t lower_case = UINT64_C(0x2020202020202020);
    char padded[8] = {0};
    uint64_t state = name.length;
    if (name.length < sizeof padded)
        name = (struct text){memcpy(padded, name.start, name.length), sizeof padded};
    for (size_t at = 0; at < name.length; at += 8) {
        state ^= load64(name.start + MIN(at, name.length - 8)) | lower_case;
        state *= UINT64_C(0x9e3779b97f4a7c15);
        state ^= state >> 32;
    }
    return state;
}

const struct spelling *spelling_find(struct text name) {
    if (name.length > NAME_ROOM)
        return NULL;
    const uint64_t hash = hash_name(name);
    const uint64_t slot = (hash >> 48) + name_displacements[(hash >> 32) % NAME_BUCKETS];
    const struct spelling *const found = &spellings[name_slots[slot % NAME_SLOTS]];
    const char *const known = opcode_names + found->name;
    if ((size_t)known[-1] != name.length)
        return NULL;
    return memcmp(known, name.start, name.length) == 0 || text_is(name, known) ? found : NULL;
}

const struct opcode *opcode_named(const struct target *target, struct text name) {
    const struct spelling *const first = spelling_find(name);
    for (const struct spelling *at = first;
         at && at < spellings + spelling_count && at->name == first->name; at++)
        if (opcode_sets[at->sets] >> target->set & 1)
            return opcode_find(target, at->mnemonic);
    return NULL;
}

const struct item *form_value(const struct form *form, enum field field) {
    for (unsigned i = 0; i < form->modifier_count; i++)
        if (form_modifier(form, i)->field == field)
            return form_modifier(form, i);
    for (unsigned i = 0; i < form->operand_count; i++)
        if (form_operand(form, i)->coding == CODING_VALUE && form_operand(form, i)->field == field)
            return form_operand(form, i);
    return NULL;
}

const struct item *form_register(const struct form *form, enum slot slot) {
    for (unsigned i = 0; i < form->operand_count; i++)
        if (form_operand(form, i)->coding != CODING_VALUE && form_operand(form, i)->slot == slot)
            return form_operand(form, i);
    return NULL;
}

bool opcode_suits_wave(const struct opcode *op, unsigned wave) {
    for (unsigned i = 0; i < opcode_form_count(op); i++)
        if (form_suits_wave(opcode_form(op, i), wave))
            return true;
    return false;
}

const struct suffix_text suffix_texts[] = {{""},        {"_e32", 4},  {"_e64", 4},
                                           {"_dpp", 4}, {"_sdwa", 5}, {"_e64_dpp", 8}};
