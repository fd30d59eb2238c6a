#include "conform/scripts.h"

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
    case OP_S_CLAUSE:
        return "s_clause 1\nglobal_load_dword v10, v1, s[4:5]\nglobal_load_dword v11, v1, s[4:5] "
               "offset:4";
    default: return NULL;
    }
}

bool is_unsafe_alone(enum mnemonic mnemonic) {
    switch (mnemonic) {
    case OP_S_ENDPGM:
    /* These wait for, or speak to, something outside the wave. */
    case OP_S_SENDMSG:
    case OP_S_SENDMSG_RTN_B32:
    case OP_S_SENDMSG_RTN_B64:
    case OP_S_WAIT_EVENT:
    case OP_S_MONITOR_SLEEP:
    case OP_S_SLEEP_VAR:
    case OP_S_ATC_PROBE:
    case OP_S_GET_BARRIER_STATE:
    case OP_S_BARRIER_INIT:
    case OP_S_BARRIER_JOIN:
    case OP_S_BARRIER_LEAVE:
    case OP_S_WAKEUP_BARRIER:
    case OP_TENSOR_STOP:
    case OP_DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64:
    /* A probe has no buffer descriptor for these. */
    case OP_S_ATC_PROBE_BUFFER:
    case OP_S_BUFFER_PREFETCH_DATA:
    /* These jump to an address that a row, or a stack that was never set up, would give. */
    case OP_S_CBRANCH_G_FORK:
    case OP_S_CBRANCH_I_FORK:
    case OP_S_CBRANCH_JOIN:
    /* These need registers that the descriptor shares between the halves of a wave. */
    case OP_S_SUBVECTOR_LOOP_BEGIN:
    case OP_S_SUBVECTOR_LOOP_END: return true;
    default: return false;
    }
}
