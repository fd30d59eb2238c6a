/* How far behind a matrix product other instructions must stay. Most of these distances grow with
 * its passes. Source: LLVM 22's GCNHazardRecognizer, which follows the CDNA manuals' tables. */
#ifndef ANALYSIS_MATRIX_DISTANCES_H
#define ANALYSIS_MATRIX_DISTANCES_H

#include "analysis/hazard.h"

unsigned gfx908_after_acc_write(const struct meeting *meeting);
unsigned gfx908_after_mfma(const struct meeting *meeting);

/* Before matrix C is overwritten. */
unsigned after_mfma_addend(const struct meeting *meeting);

/* From gfx90a, before another MFMA reads the result, and before anything else uses it. */
unsigned between_mfmas(const struct meeting *meeting);
unsigned after_mfma_result(const struct meeting *meeting);

/* On gfx125x, in vector instructions. */
unsigned after_wmma(const struct meeting *meeting);

#endif
