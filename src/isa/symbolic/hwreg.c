/* The operand of s_getreg and s_setreg: a hardware register, and a run of its bits. */
#include "isa/symbolic/kinds.h"
#include "isa/symbolic/names.h"

/* clang-format off */
static const struct name registers[] = {
    {"WAVE_MODE",               1, FROM_GFX12},
    {"MODE",                    1},
    {"WAVE_STATUS",             2, FROM_GFX12},
    {"STATUS",                  2},
    {"TRAPSTS",                 3, UNTIL_GFX11},
    {"HW_ID",                   4, ANY_GFX9},
    {"WAVE_STATE_PRIV",         4, FROM_GFX12},
    {"STATE_PRIV",              4, FROM_GFX12},
    {"WAVE_GPR_ALLOC",          5, FROM_GFX12},
    {"GPR_ALLOC",               5},
    {"WAVE_LDS_ALLOC",          6, FROM_GFX12},
    {"LDS_ALLOC",               6},
    {"IB_STS",                  7},
    {"PERF_SNAPSHOT_DATA",     10, FROM_GFX12},
    {"PERF_SNAPSHOT_PC_LO",    11, FROM_GFX12},
    {"PERF_SNAPSHOT_PC_HI",    12, FROM_GFX12},
    {"SH_MEM_BASES",           15, UNTIL_GFX11},
    {"PERF_SNAPSHOT_DATA1",    15, FROM_GFX12},
    {"TBA_LO",                 16, UNTIL_GFX10},
    {"PERF_SNAPSHOT_DATA2",    16, FROM_GFX12},
    {"TBA_HI",                 17, UNTIL_GFX10},
    {"WAVE_EXCP_FLAG_PRIV",    17, FROM_GFX12},
    {"EXCP_FLAG_PRIV",         17, FROM_GFX12},
    {"TMA_LO",                 18, UNTIL_GFX10},
    {"PERF_SNAPSHOT_PC_LO",    18, GFX11XX},
    {"WAVE_EXCP_FLAG_USER",    18, FROM_GFX12},
    {"EXCP_FLAG_USER",         18, FROM_GFX12},
    {"TMA_HI",                 19, UNTIL_GFX10},
    {"PERF_SNAPSHOT_PC_HI",    19, GFX11XX},
    {"WAVE_TRAP_CTRL",         19, FROM_GFX12},
    {"TRAP_CTRL",              19, FROM_GFX12},
    {"XCC_ID",                 20, GFX942 | GFX950},
    {"FLAT_SCR_LO",            20, ANY_GFX10 | GFX11XX},
    {"WAVE_SCRATCH_BASE_LO",   20, FROM_GFX12},
    {"SCRATCH_BASE_LO",        20, FROM_GFX12},
    {"SQ_PERF_SNAPSHOT_DATA",  21, GFX942 | GFX950},
    {"FLAT_SCR_HI",            21, ANY_GFX10 | GFX11XX},
    {"WAVE_SCRATCH_BASE_HI",   21, FROM_GFX12},
    {"SCRATCH_BASE_HI",        21, FROM_GFX12},
    {"SQ_PERF_SNAPSHOT_DATA1", 22, GFX942 | GFX950},
    {"XNACK_MASK",             22, GFX101X},
    {"SQ_PERF_SNAPSHOT_PC_LO", 23, GFX942 | GFX950},
    {"WAVE_HW_ID1",            23, FROM_GFX12},
    {"HW_ID1",                 23, FROM_GFX10},
    {"HW_ID",                  23, ANY_GFX10},
    {"SQ_PERF_SNAPSHOT_PC_HI", 24, GFX942 | GFX950},
    {"WAVE_HW_ID2",            24, FROM_GFX12},
    {"HW_ID2",                 24, FROM_GFX10},
    {"POPS_PACKER",            25, ANY_GFX10},
    {"WAVE_SCHED_MODE",        26, FROM_GFX12},
    {"PERF_SNAPSHOT_DATA",     27, GFX11XX},
    {"IB_STS2",                28, GFX125X},
    {"SHADER_CYCLES",          29, GFX103X | GFX11XX},
    {"SHADER_CYCLES_LO",       29, FROM_GFX12},
    {"SHADER_CYCLES_HI",       30, FROM_GFX12},
    {"WAVE_DVGPR_ALLOC_LO",    31, FROM_GFX12},
    {"DVGPR_ALLOC_LO",         31, FROM_GFX12},
    {"WAVE_DVGPR_ALLOC_HI",    32, FROM_GFX12},
    {"DVGPR_ALLOC_HI",         32, FROM_GFX12},
    {"XNACK_STATE_PRIV",       33, GFX125X},
    {"XNACK_MASK",             34, GFX125X},
};
/* clang-format on */

static const struct name_set register_set = NAME_SET("hardware register", "HW_REG_", registers);

enum part { ID, OFFSET, SIZE, PART_COUNT };

static const struct name part_names[] = {{"id", ID}, {"offset", OFFSET}, {"size", SIZE}};
static const struct name_set part_set = NAME_SET("field", "", part_names);

/* The operand holds each part less its lowest value. */
static const struct {
    const char *what;
    uint8_t shift, width, low;
} parts[PART_COUNT] = {
    [ID] = {"the hardware register", 0, 6, 0},
    [OFFSET] = {"the first bit", 6, 5, 0},
    [SIZE] = {"the number of bits", 11, 5, 1},
};

/* With an id added, this stands for all 32 bits of a register. */
enum { WHOLE_REGISTER = 31 << 11, LAST_ID = 63 };

static bool scan_part(struct scanner *scanner, enum part part, uint32_t *value) {
    const uint32_t low = parts[part].low;
    uint32_t number = 0;
    if (!scan_unsigned(scanner, parts[part].what, low, low + (uint32_t)low_bits(parts[part].width),
                       &number))
        return false;
    *value = field_set(*value, parts[part].shift, parts[part].width, number - low);
    return true;
}

/* Reads what follows the brace in {id: 1, offset: 0, size: 4}. */
static bool scan_named_parts(struct scanner *scanner, const struct target *target,
                             uint32_t *value) {
    unsigned seen = 0;
    if (scan_take(scanner, '}'))
        return true;
    do {
        scan_peek(scanner);
        const char *const place = scanner->at;
        uint32_t part = 0;
        if (!scan_name_in(scanner, target, &part_set, &part))
            return false;
        if (seen >> part & 1)
            return scan_refuse(scanner, place, "%s is given twice\nkeep one",
                               part_names[part].text);
        seen |= 1U << part;
        if (!scan_require(scanner, ':') || !scan_part(scanner, part, value))
            return false;
    } while (scan_take(scanner, ','));
    return scan_require(scanner, '}');
}

bool hwreg_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    *value = WHOLE_REGISTER;
    if (scan_take(scanner, '{'))
        return scan_named_parts(scanner, target, value);
    if (!scan_call(scanner, "hwreg"))
        return scan_raw_operand(scanner, "hwreg(HW_REG_MODE, 0, 4)", 0, UINT16_MAX, value);
    uint32_t id = 0;
    if (!scan_name_or_number(scanner, target, &register_set, LAST_ID, &id))
        return false;
    *value |= id;
    if (scan_take(scanner, ',') && !(scan_part(scanner, OFFSET, value) &&
                                     scan_require(scanner, ',') && scan_part(scanner, SIZE, value)))
        return false;
    return scan_require(scanner, ')');
}

char *hwreg_print(char *out, const struct target *target, uint32_t value) {
    const uint32_t id = value & LAST_ID;
    out = put_string(out, "hwreg(");
    char *const named = put_name(out, target, &register_set, id);
    out = named ? named : put_decimal(out, id);
    for (enum part part = OFFSET; part < PART_COUNT && value != (WHOLE_REGISTER | id); part++)
        out = put_decimal(put_string(out, ", "),
                          field_get(value, parts[part].shift, parts[part].width) + parts[part].low);
    return put_string(out, ")");
}
