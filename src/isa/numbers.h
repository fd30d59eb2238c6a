/* The hardware registers and the messages that the model and the analysis know by number. Their
 * names are in symbolic/hwreg.c and symbolic/sendmsg.c. */
#ifndef ISA_NUMBERS_H
#define ISA_NUMBERS_H

enum hardware_register {
    HWREG_MODE = 1,
    HWREG_STATUS = 2,
    HWREG_TRAP_STATUS = 3, /* until gfx11 */

    /* From gfx12. */
    HWREG_STATE_PRIV = 4,
    HWREG_EXCP_FLAG_PRIV = 17,
    HWREG_EXCP_FLAG_USER = 18,
    HWREG_SCRATCH_BASE = 20, /* its low word; the high one follows */
    HWREG_SCHEDULING_MODE = 26,
    HWREG_CLUSTER = 28, /* on gfx125x */
};

enum { MESSAGE_DEALLOC_VGPRS = 3 }; /* from gfx11 */

#endif
