/* The parser and the printer of each kind of symbolic value that is more than one name. */
#ifndef ISA_SYMBOLIC_KINDS_H
#define ISA_SYMBOLIC_KINDS_H

#include "isa/symbolic/symbolic.h"

typedef bool value_parser(struct scanner *scanner, const struct target *target, uint32_t *value);
typedef char *value_printer(char *out, const struct target *target, uint32_t value);

value_parser waitcnt_parse, depctr_parse, delay_parse, hwreg_parse, sendmsg_parse, gpr_index_parse,
    version_parse, export_target_parse, attribute_parse, swizzle_parse, buffer_format_parse,
    dim_parse, load_hint_parse, store_hint_parse, atomic_hint_parse, dpp8_parse, dpp_control_parse;

value_printer waitcnt_print, depctr_print, delay_print, hwreg_print, sendmsg_print, gpr_index_print,
    version_print, export_target_print, attribute_print, swizzle_print, buffer_format_print,
    dim_print, load_hint_print, store_hint_print, atomic_hint_print, dpp8_print, dpp_control_print;

#endif
