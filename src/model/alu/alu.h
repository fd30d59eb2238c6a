/* Executing the arithmetic and lane instructions. */
#ifndef MODEL_ALU_ALU_H
#define MODEL_ALU_ALU_H

#include "model/alu/evaluate.h"

void execute_scalar(struct model *model, const struct prepared_insn *prepared);
void execute_vector(struct model *model, const struct prepared_insn *prepared);
void execute_lanes(struct model *model, const struct prepared_insn *prepared);

/* For one that `has_fast_path`. False unless its operands are defined and all lanes active. */
bool try_fast_scalar(struct model *model, const struct prepared_insn *prepared);
bool try_fast_vector(struct model *model, const struct prepared_insn *prepared);

/* VOPD: both halves read their sources before either writes. */
void execute_dual(struct model *model, const struct prepared_insn *first,
                  const struct prepared_insn *second);

/* Gives the instruction whose register numbers are moved by M0, as its row or the wave's indexing
 * mode asks. False if M0 is undefined, which spoils the workgroup's results. */
bool index_registers(struct model *model, const struct prepared_insn *prepared,
                     struct prepared_insn *indexed);

/* A source in every lane, before any modifier. The views may point into `scratch`. */
struct wide_view read_source(struct model *model, const struct source *source,
                             struct vector scratch[2]);

enum { NO_LANE = 0xff };

/* Which lane each lane takes its value from. */
struct lane_sources {
    uint8_t sources[MAX_LANES]; /* NO_LANE where that would lie outside the row */
    bool reads_inactive;
    bool reads_zero; /* from a source that is not valid; otherwise the lane is not written */
};

/* Returns the shuffled values, in `into`. Takes from `written` the lanes that find no source. */
struct view shuffle_lanes(struct model *model, const struct lane_sources *shuffle, struct view from,
                          struct vector *into, struct exec *written);

/* The shuffle of an instruction with DPP. Takes from `written` the lanes that its masks disable. */
void dpp_shuffle(const struct model *model, const struct insn *insn, struct lane_sources *shuffle,
                 struct exec *written);

/* The source that DPP moves. */
size_t shuffled_source(const struct prepared_insn *prepared);

#endif
