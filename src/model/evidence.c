#include "model/evidence.h"

/* From the shader tests and audits of the AnyPS5 project (boykopovar/AnyPS5, SleglJan/AnyPS5). Each
 * name is followed by a space. */
static const struct {
    const char *gpus;
    const char *names;
} captures[] = {
    {"gfx1035", "ds_add_f32 ds_add_rtn_f32 "},
    {"gfx1035, gfx1036", "ds_read_b32 ds_write_b32 "},
    {"gfx1036",
     "ds_add_rtn_u32 ds_add_rtn_u64 ds_add_u32 ds_add_u64 ds_and_b32 ds_and_b64 ds_and_rtn_b32 "
     "ds_append ds_bpermute_b32 ds_cmpst_b32 ds_cmpst_f32 ds_cmpst_rtn_b32 ds_cmpst_rtn_f32 "
     "ds_consume ds_dec_rtn_u32 ds_dec_rtn_u64 ds_inc_rtn_u64 ds_inc_u32 ds_max_f32 ds_max_f64 "
     "ds_max_i32 ds_max_i64 ds_max_rtn_f32 ds_max_rtn_f64 ds_max_rtn_i32 ds_max_rtn_u32 "
     "ds_max_rtn_u64 ds_max_u32 ds_min_f32 ds_min_f64 ds_min_i32 ds_min_rtn_f32 ds_min_rtn_f64 "
     "ds_min_rtn_i32 ds_min_rtn_i64 ds_min_rtn_u32 ds_min_u32 ds_min_u64 ds_mskor_b32 "
     "ds_mskor_b64 ds_mskor_rtn_b32 ds_or_b32 ds_or_rtn_b32 ds_permute_b32 ds_read2_b32 "
     "ds_read2_b64 ds_read2st64_b32 ds_read2st64_b64 ds_read_addtid_b32 ds_read_b128 ds_read_b64 "
     "ds_read_b96 ds_read_i16 ds_read_i8 ds_read_u16 ds_read_u8 ds_rsub_rtn_u32 ds_rsub_u32 "
     "ds_sub_u32 ds_sub_u64 ds_swizzle_b32 ds_wrap_rtn_b32 ds_write2_b32 ds_write2_b64 "
     "ds_write2st64_b32 ds_write2st64_b64 ds_write_addtid_b32 ds_write_b128 ds_write_b16 "
     "ds_write_b16_d16_hi ds_write_b64 ds_write_b8 ds_wrxchg2_rtn_b32 ds_wrxchg2st64_rtn_b32 "
     "ds_wrxchg_rtn_b64 ds_xor_b32 ds_xor_rtn_b32 ds_xor_rtn_b64 "},
};

const char *evidence_captured_on(const struct opcode *op, const struct target *target) {
    /* cmpstore, min_num and max_num are more than new names. */
    if (opcode_is_renamed(op, target) && (op->later.swaps_data || type_is_float(op->type)))
        return "";
    const size_t length = strlen(op->name);
    for (size_t i = 0; i < COUNT_OF(captures); i++)
        for (const char *name = captures[i].names; *name; name = strchr(name, ' ') + 1)
            if (strncmp(name, op->name, length) == 0 && name[length] == ' ')
                return captures[i].gpus;
    return "";
}
