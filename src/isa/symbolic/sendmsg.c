/* The operand of s_sendmsg and its kin: a message, perhaps with an operation and a stream. */
#include "isa/symbolic/kinds.h"
#include "isa/symbolic/names.h"

enum { MSG_GS = 2, MSG_GS_DONE = 3, MSG_SYSMSG = 15, GS_OP_NOP = 0 };
enum { OPERATION_SHIFT = 4, LAST_OPERATION = 7, STREAM_SHIFT = 8, LAST_STREAM = 3 };

/* clang-format off */
static const struct name messages[] = {
    {"INTERRUPT",                       1},
    {"GS",                              MSG_GS, UNTIL_GFX10},
    {"HS_TESSFACTOR",                   2, FROM_GFX11},
    {"GS_DONE",                         MSG_GS_DONE, UNTIL_GFX10},
    {"DEALLOC_VGPRS",                   3, FROM_GFX11},
    {"SAVEWAVE",                        4, UNTIL_GFX10},
    {"STALL_WAVE_GEN",                  5, UNTIL_GFX11},
    {"HALT_WAVES",                      6, UNTIL_GFX11},
    {"ORDERED_PS_DONE",                 7, UNTIL_GFX10},
    {"EARLY_PRIM_DEALLOC",              8, UNTIL_GFX10},
    {"GS_ALLOC_REQ",                    9},
    {"GET_DOORBELL",                   10, UNTIL_GFX10},
    {"SAVEWAVE_HAS_TDM",               10, GFX125X},
    {"GET_DDID",                       11, ANY_GFX10},
    {"SYSMSG",                         MSG_SYSMSG},
    {"RTN_GET_DOORBELL",              128, FROM_GFX11},
    {"RTN_GET_DDID",                  129, FROM_GFX11},
    {"RTN_GET_TMA",                   130, FROM_GFX11},
    {"RTN_GET_REALTIME",              131, FROM_GFX11},
    {"RTN_SAVE_WAVE",                 132, FROM_GFX11},
    {"RTN_GET_TBA",                   133, FROM_GFX11},
    {"RTN_GET_TBA_TO_PC",             134, FROM_GFX11},
    {"RTN_GET_SE_AID_ID",             135, FROM_GFX12},
    {"RTN_GET_CLUSTER_BARRIER_STATE", 136, GFX125X},
};
static const struct name geometry_operations[] = {
    {"NOP", GS_OP_NOP}, {"CUT", 1}, {"EMIT", 2}, {"EMIT_CUT", 3}};
static const struct name system_operations[] = {
    {"ECC_ERR_INTERRUPT", 1}, {"REG_RD", 2}, {"TTRACE_PC", 4}};
/* clang-format on */

static const struct name_set message_set = NAME_SET("message", "MSG_", messages);
static const struct name_set geometry_set = NAME_SET("operation", "GS_OP_", geometry_operations);
static const struct name_set system_set = NAME_SET("operation", "SYSMSG_OP_", system_operations);

struct message {
    uint32_t id, operation, stream;
};

/* From gfx11 on, the id also takes the bits of the operation. */
static uint32_t last_id(const struct target *target) {
    return target_in(target, FROM_GFX11) ? 255 : 15;
}

static uint32_t pack(struct message message) {
    return message.id | message.operation << OPERATION_SHIFT | message.stream << STREAM_SHIFT;
}

static const struct name_set *operations_of(struct message message) {
    return message.id == MSG_SYSMSG ? &system_set : &geometry_set;
}

static bool is_geometry(const struct target *target, struct message message) {
    return target_in(target, UNTIL_GFX10) && (message.id == MSG_GS || message.id == MSG_GS_DONE);
}

static bool takes_operation(const struct target *target, struct message message) {
    return message.id == MSG_SYSMSG || is_geometry(target, message);
}

static bool takes_stream(const struct target *target, struct message message) {
    return is_geometry(target, message) && message.operation != GS_OP_NOP;
}

static bool has_valid_operation(const struct target *target, struct message message) {
    if (!takes_operation(target, message))
        return !message.operation;
    return name_of_value(operations_of(message), target, message.operation) &&
           !(message.id == MSG_GS && message.operation == GS_OP_NOP);
}

/* A message that is given by its name must have just the arguments that it takes. */
static bool check_named(struct scanner *scanner, const struct target *target, struct text name,
                        struct message message, unsigned arguments) {
    const struct name_set *const operations = operations_of(message);
    if (takes_operation(target, message) &&
        (arguments < 2 || !has_valid_operation(target, message)))
        return scan_refuse(
            scanner, name.start,
            QUOTE " needs one of its operations\nwrite it like sendmsg(" QUOTE ", %s%s)",
            QUOTED(name), QUOTED(name), operations->prefix, operations->names[1].text);
    if (arguments > 1 && !takes_operation(target, message))
        return scan_refuse(scanner, name.start,
                           QUOTE " takes no operation\nwrite sendmsg(" QUOTE ")", QUOTED(name),
                           QUOTED(name));
    if (arguments > 2 && !takes_stream(target, message))
        return scan_refuse(scanner, name.start,
                           "this operation of " QUOTE " takes no stream\nleave out the last value",
                           QUOTED(name));
    return true;
}

bool sendmsg_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    if (!scan_call(scanner, "sendmsg"))
        return scan_raw_operand(scanner, "sendmsg(MSG_INTERRUPT)", 0, UINT16_MAX, value);
    struct scanner ahead = *scanner;
    const struct text name = scan_name(&ahead);
    struct message message = {0};
    unsigned arguments = 1;
    bool ok = scan_name_or_number(scanner, target, &message_set, last_id(target), &message.id);
    if (ok && scan_take(scanner, ',')) {
        arguments++;
        ok = scan_name_or_number(scanner, target, operations_of(message), LAST_OPERATION,
                                 &message.operation);
    }
    if (ok && scan_take(scanner, ',')) {
        arguments++;
        ok = scan_unsigned(scanner, "the stream", 0, LAST_STREAM, &message.stream);
    }
    *value = pack(message);
    return ok && scan_require(scanner, ')') &&
           (!name_find(&message_set, target, name) ||
            check_named(scanner, target, name, message, arguments));
}

char *sendmsg_print(char *out, const struct target *target, uint32_t value) {
    struct message message = {value & last_id(target)};
    if (target_in(target, UNTIL_GFX10)) {
        message.operation = value >> OPERATION_SHIFT & LAST_OPERATION;
        message.stream = value >> STREAM_SHIFT & LAST_STREAM;
    }
    if (pack(message) != value)
        return put_decimal(out, value);
    out = put_string(out, "sendmsg(");
    if (name_of_value(&message_set, target, message.id) && has_valid_operation(target, message) &&
        (!message.stream || takes_stream(target, message))) {
        out = put_name(out, target, &message_set, message.id);
        if (takes_operation(target, message))
            out =
                put_name(put_string(out, ", "), target, operations_of(message), message.operation);
        if (takes_stream(target, message))
            out = put_decimal(put_string(out, ", "), message.stream);
    } else {
        out = put_string(put_decimal(out, message.id), ", ");
        out = put_string(put_decimal(out, message.operation), ", ");
        out = put_decimal(out, message.stream);
    }
    return put_string(out, ")");
}
