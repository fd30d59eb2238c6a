#include "conform/scripts.h"

#include "model/meaning.h"

/* Addresses differ from one load to the next, so only their differences are shown. */
#define SHOW_DISTANCE "$\ns_sub_u32 s8, s2, s0\n$\nv_mov_b32 v12, s8"
#define AIM_PAST_NEXT_TWO "s_getpc_b64 s[2:3]\ns_add_u32 s2, s2, 16\ns_addc_u32 s3, s3, 0\n"
#define SKIPPED_THEN_RUN "v_mov_b32 v10, 1\nv_mov_b32 v11, v4\n"
#define FLOAT_MODES "hwreg(1, 0, 8)"
#define SHOW_MODES                                                                                 \
    "$\nv_add_f32 v10, v4, v5\nv_mul_f32 v11, v4, v5\ns_getreg_b32 s8, " FLOAT_MODES               \
    "\n$\nv_mov_b32 v12, s8"

const char *script_for(enum mnemonic mnemonic) {
    switch (mnemonic) {
    case OP_S_GETPC_B64: return "s_getpc_b64 s[0:1]\ns_getpc_b64 s[2:3]\n" SHOW_DISTANCE;
    case OP_S_SETPC_B64: return AIM_PAST_NEXT_TWO "s_setpc_b64 s[2:3]\n" SKIPPED_THEN_RUN;
    case OP_S_SWAPPC_B64:
        return AIM_PAST_NEXT_TWO "s_swappc_b64 s[0:1], s[2:3]\n" SKIPPED_THEN_RUN SHOW_DISTANCE;
    case OP_S_ADD_PC_I64: return "s_add_pc_i64 4\n" SKIPPED_THEN_RUN;
    case OP_S_CALL_B64:
        return "s_call_b64 s[0:1], 1\n" SKIPPED_THEN_RUN "s_getpc_b64 s[2:3]\n" SHOW_DISTANCE;
    case OP_S_GETREG_B32: return SHOW_MODES;
    case OP_S_SETREG_B32:
        return "s_mov_b32 s0, 0xc1\ns_setreg_b32 " FLOAT_MODES ", s0\n" SHOW_MODES;
    case OP_S_SETREG_IMM32_B32: return "s_setreg_imm32_b32 " FLOAT_MODES ", 0xe2\n" SHOW_MODES;
    case OP_S_ROUND_MODE: return "s_round_mode 3\n" SHOW_MODES;
    case OP_S_DENORM_MODE: return "s_denorm_mode 12\n" SHOW_MODES;
    case OP_S_SET_GPR_IDX_ON:
    case OP_S_SET_GPR_IDX_IDX:
    case OP_S_SET_GPR_IDX_MODE:
    case OP_S_SET_GPR_IDX_OFF:
        return "s_set_gpr_idx_on 1, gpr_idx(SRC0)\n$\nv_mov_b32 v10, v4\n"
               "s_set_gpr_idx_idx 2\n$\nv_mov_b32 v11, v4\n"
               "s_set_gpr_idx_mode gpr_idx(DST)\n$\nv_mov_b32 v10, v7\n"
               "s_set_gpr_idx_off\n$\nv_mov_b32 v13, v4";
    case OP_S_SETVSKIP:
        return "s_setvskip 1, 0\n$\nv_mov_b32 v10, 1\ns_setvskip 0, 0\n$\nv_mov_b32 v11, v4";
    case OP_S_BARRIER_SIGNAL:
    case OP_S_BARRIER_WAIT: return "s_barrier_signal -1\ns_barrier_wait -1\nv_mov_b32 v10, v4";
    case OP_S_BARRIER_SIGNAL_ISFIRST:
        return "s_barrier_signal_isfirst -1\ns_barrier_wait -1\nv_mov_b32 v10, v4";
    case OP_S_SET_VGPR_MSB: return "s_set_vgpr_msb 0\nv_mov_b32 v10, v4";
    case OP_S_INST_PREFETCH: return "s_inst_prefetch 2\nv_mov_b32 v10, v4"; /* 0 is reserved */
    case OP_S_CLAUSE:
        return "s_clause 1\nglobal_load_dword v10, v1, s[4:5]\nglobal_load_dword v11, v1, s[4:5] "
               "offset:4";
    default: return NULL;
    }
}

/* With a row's values for operands, these could go anywhere, or leave the wave in any state. */
static bool needs_script(const struct opcode *op) {
    switch (meaning_of(op)->action) {
    case ACTION_JUMP:
    case ACTION_MODE:
    case ACTION_MESSAGE:
    case ACTION_END:
    case ACTION_BARRIER_SIGNAL:
    case ACTION_BARRIER_WAIT:
    case ACTION_BARRIER_STATE:
    case ACTION_BARRIER_INIT:
    case ACTION_BARRIER_JOIN:
    case ACTION_BARRIER_LEAVE: return true;
    default: return opcode_has(op, JUMPS | CALLS | MESSAGES | TENSOR);
    }
}

bool is_unsafe_alone(const struct opcode *op) {
    switch (op->mnemonic) {
    /* These wait for, or speak to, something outside the wave. */
    case OP_S_WAIT_EVENT:
    case OP_S_MONITOR_SLEEP:
    case OP_S_SLEEP_VAR:
    case OP_S_ATC_PROBE:
    case OP_S_WAKEUP_BARRIER:
    case OP_DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64:
    /* A probe has no buffer descriptor for these. */
    case OP_S_ATC_PROBE_BUFFER:
    case OP_S_BUFFER_PREFETCH_DATA: return true;
    default: return needs_script(op) && !script_for(op->mnemonic);
    }
}
