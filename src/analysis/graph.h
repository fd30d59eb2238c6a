/* The control-flow graph of a kernel, a function or a body. Places count words from its entry. */
#ifndef ANALYSIS_GRAPH_H
#define ANALYSIS_GRAPH_H

#include "analysis/step.h"

#define NOWHERE UINT32_MAX

/* The longest code that has a graph: 256 MiB. */
enum { GRAPH_MAX_WORDS = 1 << 26 };

/* A basic block. Its links are numbers of blocks, or NOWHERE. */
struct block {
    uint32_t first; /* step */
    uint32_t end;
    uint32_t next; /* where it goes on to */
    uint32_t taken;
    uint32_t first_source; /* the blocks that branch here, as a list */
    uint32_t next_source;
    bool is_entry; /* the first, or one that the code itself calls */
    bool is_reached;
    bool is_called; /* a path leads here from a place that the code itself calls */
};

/* All zeros is an empty graph. It keeps its memory from one code to the next. */
struct graph {
    struct isa isa;
    uint64_t kinds;          /* of all steps together */
    struct buffer words;     /* of uint32_t */
    struct buffer steps;     /* of struct step: every instruction, reached or not, in order */
    struct buffer touches;   /* of struct touch */
    struct buffer blocks;    /* of struct block, in order */
    struct buffer addresses; /* of int32_t: the places that the code calls or takes from its PC */
    struct buffer spare;
};

/* `code` need not be aligned. */
bool graph_build(struct graph *graph, struct isa isa, const void *code, size_t words,
                 cop_message *error);
void graph_free(struct graph *graph);

static inline uint32_t graph_word_count(const struct graph *graph) {
    return (uint32_t)(graph->words.size / sizeof(uint32_t));
}

static inline uint32_t graph_step_count(const struct graph *graph) {
    return (uint32_t)(graph->steps.size / sizeof(struct step));
}

static inline const struct step *graph_step(const struct graph *graph, uint32_t index) {
    return (const struct step *)graph->steps.data + index;
}

static inline uint32_t graph_index_of(const struct graph *graph, const struct step *step) {
    return (uint32_t)(step - graph_step(graph, 0));
}

static inline const struct touch *graph_touches(const struct graph *graph,
                                                const struct step *step) {
    return (const struct touch *)graph->touches.data + step->first_touch;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared here. */
#define FOR_EACH_TOUCH(name, graph, step)                                                          \
    for (const struct touch *name = graph_touches(graph, step), *const name##_end =                \
                                                                    name + (step)->touch_count;    \
         name < name##_end; name++)

#define FOR_EACH_REACHED_STEP(name, graph)                                                         \
    for (const struct step *name = graph_step(graph, 0), *const name##_end =                       \
                                                             name + graph_step_count(graph);       \
         name < name##_end; name++)                                                                \
        if (name->is_reached)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint32_t graph_block_count(const struct graph *graph) {
    return (uint32_t)(graph->blocks.size / sizeof(struct block));
}

static inline const struct block *graph_block(const struct graph *graph, uint32_t index) {
    return (const struct block *)graph->blocks.data + index;
}

/* The step that starts at a word; NOWHERE if none does. */
uint32_t graph_step_at(const struct graph *graph, int64_t word);

/* The block that holds a step. */
uint32_t graph_block_of(const struct graph *graph, uint32_t step);

/* Decodes a step again. False for unknown words. */
bool graph_decode(const struct graph *graph, const struct step *step, struct insn *insn);

/* Its text, which is a .long for unknown words. Returns `text`. */
const char *graph_text(const struct graph *graph, const struct step *step,
                       char text[INSN_TEXT_SIZE]);

/* The first of a step's touches that has any of these roles in any of these files, or NULL. */
const struct touch *graph_find_touch(const struct graph *graph, const struct step *step,
                                     unsigned roles, unsigned files);

#endif
