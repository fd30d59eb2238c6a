#include "banks/access.h"

#include "isa/example.h"
#include "isa/mnemonic.h"
#include "isa/parse.h"
#include "model/meaning.h"

#include <inttypes.h>

static bool check_uses_banks(const struct opcode *op, cop_message *error) {
    if (opcode_uses_banks(op))
        return true;
    return refuse(error,
                  "%s is not a load, a store or an atomic at each lane's LDS address\ngive one "
                  "such as ds_read_b32",
                  opcode_name(op));
}

bool access_parse_insn(struct lds_access *access, const char *text, cop_message *error) {
    const struct target *const target = access->isa.target;
    struct scanner scanner = scanner_of(text_of(text), error);
    const struct text name = scan_name(&scanner);
    const struct opcode *const renamed = ds_opcode_named(target, name);
    const struct opcode *const op = renamed ? renamed : opcode_named(target, name);
    struct parsed_insn parsed;
    struct buffer whole = {0};
    char example[INSN_TEXT_SIZE];
    if (!op)
        return mnemonic_explain(target, name, error);
    if (!check_uses_banks(op, error))
        return false;
    const bool is_bare = scan_at_end(&scanner);
    const bool lacks_operands =
        is_bare || text_starts_with(text_between(scanner.at, scanner.end), "offset");
    if (lacks_operands && insn_example(access->isa, op, 0, &parsed.insn)) {
        /* Two addresses without offsets are taken to be neighbours. */
        buffer_printf(&whole, "%s %s", insn_example_text(access->isa, op, example),
                      is_bare && insn_has_two_addresses(&parsed.insn) ? "offset1:1" : scanner.at);
        scanner = scanner_of(text_of(buffer_text(&whole)), error);
        scan_name(&scanner);
    }
    const bool ok = (!whole.failed || out_of_memory(error)) &&
                    parse_insn(&scanner, access->isa, text_of(opcode_name(op)), &parsed);
    buffer_free(&whole);
    if (!ok) {
        error->line = !lacks_operands;
        return false;
    }
    access->insn = parsed.insn;
    return !insn_field(&parsed.insn, FIELD_GDS) ||
           refuse(error, "this accesses GDS, not LDS\nleave out 'gds'");
}

bool access_adds_lane(const struct lds_access *access) {
    return meaning_of(access->insn.op)->flags & ADDS_LANE;
}

void access_write_op(const struct lds_access *access, struct buffer *text) {
    char insn[INSN_TEXT_SIZE];
    *insn_print(insn, access->isa, &access->insn) = '\0';
    const char *const offsets = strstr(insn, " offset");
    buffer_printf(text, "%s%s", access_name(access), offsets ? offsets : "");
}

bool access_find_formula(const struct lds_access *access, char text[FORMULA_SIZE], bool *failed) {
    int32_t addresses[MAX_LANES];
    for (unsigned lane = 0; lane < access->isa.wave; lane++)
        addresses[lane] =
            access_has_lane(access, lane) ? (int32_t)access->addresses[lane] : NO_VALUE;
    return formula_find((struct samples){addresses, access->isa.wave, 1}, text, failed);
}

uint64_t access_reach(const struct lds_access *access) {
    const uint64_t offset =
        MAX(access_offset(access, 0), access_offset(access, access_parts(access) - 1));
    uint64_t highest = 0;
    for (unsigned lane = 0; lane < access->isa.wave; lane++)
        highest = MAX(highest, access_has_lane(access, lane) ? access->addresses[lane] : 0);
    return access->active ? highest + offset + access_size(access) : 0;
}

int access_misaligned_lane(const struct lds_access *access) {
    const uint32_t offset = access_offset(access, 0);
    const uint32_t alignment = access_alignment(access->insn.op);
    for (unsigned lane = 0; lane < access->isa.wave; lane++)
        if (access_has_lane(access, lane) && (access->addresses[lane] + offset) % alignment)
            return (int)lane;
    return -1;
}

void access_find_doubts(const struct lds_access *access, struct messages *warnings) {
    const struct target *const target = access->isa.target;
    const int lane = access_misaligned_lane(access);
    if (lane >= 0)
        messages_add(warnings, 0, 0,
                     "the address of lane %d is not a multiple of %u, and the tables are for "
                     "aligned accesses\nalign it; a GPU may be slower than predicted, or fault",
                     lane, access_alignment(access->insn.op));
    if (access_reach(access) > target->family->max_lds)
        messages_add(warnings, 0, 0,
                     "the access reaches byte %" PRIu64 ", beyond the %u bytes of LDS that %s "
                     "has\ncheck the addresses",
                     access_reach(access) - 1, target->family->max_lds, target->name);
}

bool access_check_movable(const struct lds_access *access, cop_message *error) {
    return !access_adds_lane(access) || refuse(error,
                                               "%s has no address that a layout could move\nuse "
                                               "the instruction that takes an address",
                                               access_name(access));
}
