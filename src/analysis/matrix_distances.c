#include "analysis/matrix_distances.h"

/* The passes of v_mfma_f64_4x4x4. The other f64 product is 16 x 16. */
enum { SMALL_DGEMM = 4 };

static bool reads_addend(const struct meeting *meeting) {
    return (meeting->touch->roles & ROLE_ADDEND) != 0;
}

unsigned gfx908_after_acc_write(const struct meeting *meeting) {
    if ((meeting->second->kinds & KIND(MFMA)) && !(meeting->touch->roles & ROLE_READ))
        return 0;
    return reads_addend(meeting) ? 1 : 3;
}

unsigned gfx908_after_mfma(const struct meeting *meeting) {
    if (meeting->second->kinds & KIND(ACC_READ))
        return meeting->first->passes + 2U;
    if (meeting->second->kinds & KIND(ACC_WRITE))
        return meeting->first->passes - 1U;
    if (meeting->is_same_range || !(meeting->touch->roles & ROLE_READ))
        return 0;
    return reads_addend(meeting) ? 2 : 4;
}

unsigned after_mfma_addend(const struct meeting *meeting) {
    const unsigned sooner = target_in(meeting->target, GFX908) ? 3 : 1;
    return MAX(meeting->first->passes, sooner) - sooner;
}

/* When the result may be read as a whole, by an ALU. */
static unsigned result_latency(const struct target *target, const struct step *mfma) {
    const bool is_gfx950 = target_in(target, GFX950);
    if (mfma->kinds & KIND(DGEMM))
        return mfma->passes == SMALL_DGEMM ? 6 : is_gfx950 ? 19 : 11;
    if (!(mfma->kinds & KIND(XDL)))
        return mfma->passes + 2U;
    return mfma->passes + 3U + (is_gfx950 && mfma->passes > 2);
}

/* Where matrix C is exactly the result, the pipeline mostly hands it on. */
static unsigned same_addend(const struct meeting *meeting) {
    const struct step *const first = meeting->first;
    const struct step *const second = meeting->second;
    if (first->kinds & second->kinds & KIND(DGEMM))
        return first->passes == SMALL_DGEMM && second->passes == SMALL_DGEMM ? 4 : 0;
    return !target_in(meeting->target, GFX90A) && first->passes == 2 ? 2 : 0;
}

static unsigned overlapping_addend(const struct meeting *meeting) {
    const struct step *const first = meeting->first;
    const bool second_is_xdl = (meeting->second->kinds & KIND(XDL)) != 0;
    const bool is_gfx950 = target_in(meeting->target, GFX950);
    if (second_is_xdl && !(first->kinds & KIND(XDL)))
        return 0;
    if (first->kinds & KIND(DGEMM))
        return first->passes == SMALL_DGEMM ? 4 : is_gfx950 ? 17 : 9;
    if (target_in(meeting->target, GFX90A))
        return first->passes + (second_is_xdl ? 0U : 1U);
    if (!(first->kinds & KIND(XDL)))
        return first->passes;
    return first->passes + 1U + (is_gfx950 && (second_is_xdl || first->passes > 2));
}

unsigned between_mfmas(const struct meeting *meeting) {
    if (!reads_addend(meeting))
        return result_latency(meeting->target, meeting->first);
    return meeting->is_same_range ? same_addend(meeting) : overlapping_addend(meeting);
}

unsigned after_mfma_result(const struct meeting *meeting) {
    const struct step *const mfma = meeting->first;
    const bool is_small = mfma->passes == SMALL_DGEMM;
    if ((mfma->kinds & KIND(DGEMM)) && !(meeting->touch->roles & ROLE_READ))
        return is_small ? 6 : 11;
    if ((mfma->kinds & KIND(DGEMM)) && !(meeting->second->kinds & KIND(VALU)))
        return is_small ? 9 : 18;
    return result_latency(meeting->target, mfma);
}

unsigned after_wmma(const struct meeting *meeting) {
    const unsigned overlap =
        meeting->first->passes / (meeting->first->kinds & KIND(SPARSE) ? 4U : 2U);
    return overlap + (meeting->second->kinds & KIND(XDL) ? 1 : 0);
}
