#include "analysis/graph.h"

#include "analysis/addresses.h"

#include <stdlib.h>

void graph_free(struct graph *graph) {
    buffer_free(&graph->words);
    buffer_free(&graph->steps);
    buffer_free(&graph->touches);
    buffer_free(&graph->blocks);
    buffer_free(&graph->addresses);
    buffer_free(&graph->spare);
}

static int compare_place(const void *word, const void *step) {
    const int64_t wanted = *(const int64_t *)word;
    const int64_t at = ((const struct step *)step)->at;
    return (wanted > at) - (wanted < at);
}

uint32_t graph_step_at(const struct graph *graph, int64_t word) {
    const uint32_t count = graph_step_count(graph);
    const struct step *const step =
        count ? bsearch(&word, graph->steps.data, count, sizeof *step, compare_place) : NULL;
    return step ? graph_index_of(graph, step) : NOWHERE;
}

static int compare_block(const void *step, const void *item) {
    const uint32_t wanted = *(const uint32_t *)step;
    const struct block *const block = item;
    return (wanted >= block->end) - (wanted < block->first);
}

uint32_t graph_block_of(const struct graph *graph, uint32_t step) {
    const struct block *const block =
        bsearch(&step, graph->blocks.data, graph_block_count(graph), sizeof *block, compare_block);
    return (uint32_t)(block - graph_block(graph, 0));
}

bool graph_decode(const struct graph *graph, const struct step *step, struct insn *insn) {
    return insn_decode(graph->isa, (const uint32_t *)graph->words.data + step->at,
                       graph_word_count(graph) - step->at, insn) != 0;
}

const char *graph_text(const struct graph *graph, const struct step *step,
                       char text[INSN_TEXT_SIZE]) {
    struct insn insn;
    unsigned taken;
    char *const end = graph_decode(graph, step, &insn)
                          ? insn_print(text, graph->isa, &insn)
                          : words_print_raw(text, graph->isa.target,
                                            (const uint32_t *)graph->words.data + step->at,
                                            graph_word_count(graph) - step->at, &taken);
    *end = '\0';
    return text;
}

const struct touch *graph_find_touch(const struct graph *graph, const struct step *step,
                                     unsigned roles, unsigned files) {
    FOR_EACH_TOUCH (touch, graph, step)
        if ((touch->roles & roles) && (touch->file & files))
            return touch;
    return NULL;
}

static bool decode_steps(struct graph *graph) {
    const uint32_t *const words = graph->words.data;
    const uint32_t count = graph_word_count(graph);
    for (uint32_t at = 0; at < count;) {
        struct step *const step = buffer_extend(&graph->steps, sizeof *step);
        struct touch *const touches =
            buffer_reserve(&graph->touches, STEP_MAX_TOUCHES * sizeof *touches);
        struct insn insn;
        if (!step || !touches)
            return false;
        *step = (struct step){.kinds = KIND(UNKNOWN),
                              .at = at,
                              .destination = NO_DESTINATION,
                              .first_touch = (uint32_t)(graph->touches.size / sizeof *touches)};
        if (insn_decode(graph->isa, words + at, count - at, &insn))
            graph->touches.size +=
                step_describe(graph->isa, &insn, step, touches) * sizeof *touches;
        else
            step->length = (uint8_t)insn_length(graph->isa.target, words + at, count - at);
        graph->kinds |= step->kinds;
        at += step->length;
    }
    return true;
}

/* `block_at` has an entry for each word. Until the blocks are made, it holds these. */
enum { INSIDE_STEP = 0, STARTS_STEP, STARTS_BLOCK };

static bool is_step_start(const struct graph *graph, const uint32_t *block_at, int32_t word) {
    return word >= 0 && (uint32_t)word < graph_word_count(graph) && block_at[word] != INSIDE_STEP;
}

static void mark_block_starts(const struct graph *graph, uint32_t *block_at) {
    const uint32_t count = graph_step_count(graph);
    memset(block_at, INSIDE_STEP, graph->words.size);
    for (uint32_t i = 0; i < count; i++) {
        const struct step *const step = graph_step(graph, i);
        const bool follows_end =
            i == 0 || step[-1].exit != EXIT_GOES_ON || (step[-1].kinds & KIND(CALL));
        block_at[step->at] = follows_end ? STARTS_BLOCK : STARTS_STEP;
    }
    for (uint32_t i = 0; i < count; i++)
        if (is_step_start(graph, block_at, graph_step(graph, i)->destination))
            block_at[graph_step(graph, i)->destination] = STARTS_BLOCK;
}

/* Leaves each block's number, plus one, at its first word. */
static bool cut_blocks(struct graph *graph, uint32_t *block_at) {
    struct block *block = NULL;
    for (uint32_t i = 0; i < graph_step_count(graph); i++) {
        const uint32_t at = graph_step(graph, i)->at;
        if (!block || block_at[at] == STARTS_BLOCK) {
            if (!(block = buffer_extend(&graph->blocks, sizeof *block)))
                return false;
            *block = (struct block){i, i, NOWHERE, NOWHERE, NOWHERE, NOWHERE, .is_entry = i == 0};
            block_at[at] = graph_block_count(graph);
        }
        block->end++;
    }
    return true;
}

static void link_blocks(struct graph *graph, const uint32_t *block_at) {
    struct block *const blocks = graph->blocks.data;
    for (uint32_t i = 0; i < graph_block_count(graph); i++) {
        const struct step *const last = graph_step(graph, blocks[i].end - 1);
        if (last->exit <= EXIT_BRANCHES_OR_GOES_ON && i + 1 < graph_block_count(graph))
            blocks[i].next = i + 1;
        if (!is_step_start(graph, block_at, last->destination))
            continue;
        const uint32_t destination = block_at[last->destination] - 1;
        if (last->kinds & KIND(CALL)) {
            blocks[destination].is_entry = blocks[destination].is_called = true;
            continue;
        }
        blocks[i].taken = destination;
        blocks[i].next_source = blocks[destination].first_source;
        blocks[destination].first_source = i;
    }
}

/* On gfx125x, s_set_vgpr_msb gives two more bits to the VGPRs of source 0, 1, 2 and the result, in
 * that order from its lowest bit. Returns the setting at the block's end. */
static uint32_t widen_registers(struct graph *graph, const struct block *block, uint32_t setting) {
    for (uint32_t i = block->first; i < block->end; i++) {
        const struct step *const step = graph_step(graph, i);
        struct touch *const touches = (struct touch *)graph->touches.data + step->first_touch;
        if (step_is(step, OP_S_SET_VGPR_MSB))
            setting = step->immediate & 0xff;
        for (unsigned j = 0; setting && j < step->touch_count; j++) {
            const unsigned slot = touches[j].slot;
            const bool is_buffer = (step->kinds & KIND(VMEM)) && !(step->kinds & KIND(FLAT_FORMAT));
            const bool as_result = slot == SLOT_RESULT || (is_buffer && slot == SLOT_DATA0);
            const unsigned field = as_result ? 3 : slot - SLOT_SOURCE0;
            if (touches[j].file == FILE_VGPR && (as_result || field < 3))
                touches[j].first += (uint16_t)(256 * field_get(setting, 2 * field, 2));
        }
    }
    return setting;
}

struct arrival {
    uint32_t block;
    uint32_t vgpr_setting; /* on the first path to the block */
};

static void arrive(struct graph *graph, struct arrival arrival) {
    struct block *const blocks = graph->blocks.data;
    if (arrival.block == NOWHERE || blocks[arrival.block].is_reached)
        return;
    blocks[arrival.block].is_reached = true;
    for (uint32_t i = blocks[arrival.block].first; i < blocks[arrival.block].end; i++)
        ((struct step *)graph->steps.data)[i].is_reached = true;
    buffer_append(&graph->spare, &arrival, sizeof arrival);
}

static bool mark_reached(struct graph *graph) {
    struct buffer *const stack = &graph->spare;
    buffer_clear(stack);
    for (uint32_t i = 0; i < graph_block_count(graph); i++)
        if (graph_block(graph, i)->is_entry)
            arrive(graph, (struct arrival){i, 0});
    while (stack->size && !stack->failed) {
        stack->size -= sizeof(struct arrival);
        struct arrival here = ((struct arrival *)stack->data)[stack->size / sizeof here];
        const struct block *const block = graph_block(graph, here.block);
        if (target_in(graph->isa.target, GFX125X))
            here.vgpr_setting = widen_registers(graph, block, here.vgpr_setting);
        arrive(graph, (struct arrival){block->taken, here.vgpr_setting});
        arrive(graph, (struct arrival){block->next, here.vgpr_setting});
    }
    return !stack->failed;
}

static bool mark_called(struct graph *graph) {
    if (!(graph->kinds & KIND(CALL)))
        return true;
    struct block *const blocks = graph->blocks.data;
    struct buffer *const stack = &graph->spare;
    buffer_clear(stack);
    for (uint32_t i = 0; i < graph_block_count(graph); i++)
        if (blocks[i].is_called)
            buffer_append(stack, &i, sizeof i);
    while (stack->size && !stack->failed) {
        stack->size -= sizeof(uint32_t);
        const struct block *const block =
            &blocks[((uint32_t *)stack->data)[stack->size / sizeof(uint32_t)]];
        const uint32_t links[] = {block->next, block->taken};
        for (size_t i = 0; i < COUNT_OF(links); i++) {
            if (links[i] == NOWHERE || blocks[links[i]].is_called)
                continue;
            blocks[links[i]].is_called = true;
            buffer_append(stack, &links[i], sizeof links[i]);
        }
    }
    return !stack->failed;
}

bool graph_build(struct graph *graph, struct isa isa, const void *code, size_t words,
                 cop_message *error) {
    graph->isa = isa;
    graph->kinds = 0;
    buffer_clear(&graph->words);
    buffer_clear(&graph->steps);
    buffer_clear(&graph->touches);
    buffer_clear(&graph->blocks);
    buffer_clear(&graph->addresses);
    if (words > GRAPH_MAX_WORDS)
        return refuse(error, "the code is longer than the 256 MiB that cop can follow\nsplit it "
                             "into functions");
    if (!words)
        return true;
    uint32_t *const block_at = buffer_resize(&graph->spare, words * sizeof *block_at);
    if (!block_at || !buffer_assign(&graph->words, code, words * sizeof(uint32_t)) ||
        !decode_steps(graph) || !addresses_resolve(graph))
        return out_of_memory(error);
    mark_block_starts(graph, block_at);
    if (!cut_blocks(graph, block_at))
        return out_of_memory(error);
    link_blocks(graph, block_at);
    return (mark_reached(graph) && mark_called(graph)) || out_of_memory(error);
}
