#include "probe/wrapper.h"

#include "probe/pauses.h"

enum { WORD = sizeof(uint32_t), MOST_PART_WORDS = 512 };

struct writer {
    const struct wrapper_plan *plan;
    struct buffer *text;
    unsigned offset_vgpr; /* two that are in neither list */
    unsigned data_vgpr;
};

#define emit(writer, ...)                                                                          \
    (buffer_printf((writer)->text, __VA_ARGS__), buffer_puts((writer)->text, "\n"))

static bool is_for(const struct writer *writer, unsigned families) {
    return target_in(writer->plan->isa.target, families);
}

static void pause_for(const struct writer *writer, enum pause pause) {
    put_pause(writer->text, writer->plan->isa.target, pause);
}

static bool is_listed(const struct columns *columns, enum column_kind kind, unsigned number) {
    return columns_find(columns, kind, number) >= 0;
}

static unsigned spare_vgpr(const struct wrapper_plan *plan, unsigned number) {
    while ((number >= FIRST_RESULT && number < FIRST_RESULT + RESULTS) ||
           is_listed(&plan->inputs, COLUMN_VGPR, number) ||
           is_listed(&plan->outputs, COLUMN_VGPR, number))
        number++;
    return number;
}

static unsigned spare_sgpr(const struct wrapper_plan *plan, unsigned number) {
    while (number / 2 == OUTPUT_ADDRESS_REGISTER / 2 ||
           is_listed(&plan->outputs, COLUMN_SGPR, number))
        number++;
    return number;
}

/* Moves a buffer's address to the workgroup's rows. s8 is its first row, and s9 its index. */
static void seek_rows(const struct writer *writer, unsigned address, unsigned columns,
                      uint32_t prefix) {
    emit(writer, "s_mul_i32 s14, s8, %u", WORD * columns);
    if (prefix) {
        emit(writer, "s_add_u32 s13, s9, 1");
        emit(writer, "s_mul_i32 s13, s13, %u", prefix);
        emit(writer, "s_add_u32 s14, s14, s13");
    }
    emit(writer, "s_add_u32 s%u, s%u, s14", address, address);
    emit(writer, "s_addc_u32 s%u, s%u, 0", address + 1, address + 1);
}

static void write_head(const struct writer *writer) {
    const struct wrapper_plan *const plan = writer->plan;
    emit(writer, "s_load_dword s8, s[0:1], 4");
    emit(writer, "s_load_dwordx4 s[4:7], s[2:3], 0");
    emit(writer, "v_lshlrev_b32 v1, 4, v0");
    emit(writer, "v_lshlrev_b32 v2, 6, v0");
    pause_for(writer, WAIT_SCALAR);
    emit(writer, "s_and_b32 s8, s8, 0xffff");
    emit(writer, "s_mul_i32 s8, s8, s9");
    seek_rows(writer, INPUT_ADDRESS_REGISTER, plan->inputs.count, plan->input_prefix);
    seek_rows(writer, OUTPUT_ADDRESS_REGISTER, plan->outputs.count, plan->output_prefix);
    if (plan->fills) {
        emit(writer, "s_mov_b64 s[10:11], exec");
        emit(writer, "s_mov_b32 s12, %u", plan->input_prefix);
    }
}

/* The registers from this column on that one access can move. None if it takes a VGPR's help. */
static struct register_range direct_run(const struct writer *writer, const struct columns *columns,
                                        unsigned at) {
    struct register_range run = columns->items[at];
    const unsigned most = run.first % 2 && is_for(writer, WITH_EVEN_TUPLES) ? 1 : 4;
    if (run.kind != COLUMN_VGPR && !(run.kind == COLUMN_AGPR && is_for(writer, WITH_UNIFIED_AGPRS)))
        return (struct register_range){0};
    while (run.count < most && at + run.count < columns->count &&
           columns->items[at + run.count].kind == run.kind &&
           columns->items[at + run.count].first == run.first + run.count)
        run.count++;
    return run;
}

static void zero_results(const struct writer *writer) {
    const struct wrapper_plan *const plan = writer->plan;
    for (unsigned number = FIRST_RESULT; number < plan->zeroed_end; number++)
        if (!is_listed(&plan->inputs, COLUMN_VGPR, number) &&
            !is_listed(&plan->outputs, COLUMN_VGPR, number))
            emit(writer, "v_mov_b32 v%u, 0", number);
    for (unsigned i = 0; i < plan->outputs.count; i++) {
        const struct register_range output = plan->outputs.items[i];
        const bool is_set = is_listed(&plan->inputs, output.kind, output.first) ||
                            (output.kind == COLUMN_VGPR && output.first <= OUTPUT_OFFSET_VGPR);
        if (is_vector_column(output) && !is_set)
            emit(writer, "%s %s, 0",
                 output.kind == COLUMN_AGPR ? "v_accvgpr_write_b32" : "v_mov_b32",
                 column_name(output).text);
    }
}

static void write_loads(const struct writer *writer) {
    const struct columns *const inputs = &writer->plan->inputs;
    const bool v1_fits = inputs->count == ROW_VALUES && !is_listed(inputs, COLUMN_VGPR, 1);
    const unsigned offset = v1_fits ? 1 : writer->offset_vgpr;
    const struct register_range helper = {COLUMN_VGPR, (uint8_t)writer->data_vgpr, 1};
    if (!v1_fits)
        emit(writer, "v_mul_u32_u24 v%u, %u, v0", offset, WORD * inputs->count);
    for (unsigned at = 0; at < inputs->count;) {
        const struct register_range direct = direct_run(writer, inputs, at);
        const struct register_range run = direct.count ? direct : helper;
        emit(writer, "global_load_dword%s %s, v%u, s[4:5] offset:%u", dword_suffix(run.count),
             column_name(run).text, offset, WORD * at);
        if (!direct.count) {
            pause_for(writer, WAIT_LDS_AND_LOADS);
            emit(writer, "v_accvgpr_write_b32 a%u, v%u", inputs->items[at].first, helper.first);
        }
        at += run.count;
    }
    zero_results(writer);
    pause_for(writer, WAIT_LDS_AND_LOADS);
    if (is_for(writer, ANY_GFX9 | GFX101X))
        pause_for(writer, WAIT_ALU);
}

/* The SGPR that keeps SCC or a half of EXEC while the results are stored. */
static struct register_range keeper_of(const struct writer *writer, struct register_range column) {
    unsigned number = spare_sgpr(writer->plan, 0);
    for (unsigned skipped = 0; column.kind == COLUMN_EXEC && skipped <= column.first; skipped++)
        number = spare_sgpr(writer->plan, number + 1);
    return (struct register_range){COLUMN_SGPR, (uint8_t)number, 1};
}

/* Keeps what restoring EXEC would lose. */
static void restore_exec(const struct writer *writer) {
    const struct columns *const outputs = &writer->plan->outputs;
    bool has_scalars = false;
    for (unsigned i = 0; i < outputs->count; i++)
        has_scalars |= !is_vector_column(outputs->items[i]);
    if (has_scalars) {
        pause_for(writer, WAIT_SCALAR);
        pause_for(writer, WAIT_ALU);
    }
    for (const struct register_range *it = outputs->items; it < outputs->items + outputs->count;
         it++) {
        if (it->kind == COLUMN_SCC)
            emit(writer, "s_cselect_b32 s%u, 1, 0", keeper_of(writer, *it).first);
        if (it->kind == COLUMN_EXEC)
            emit(writer, "s_mov_b32 s%u, %s", keeper_of(writer, *it).first, column_name(*it).text);
    }
    emit(writer, "s_mov_b64 exec, -1");
    if (has_scalars)
        pause_for(writer, WAIT_ALU);
}

static void copy_to_helper(const struct writer *writer, struct register_range from) {
    if (from.kind == COLUMN_EXEC || from.kind == COLUMN_SCC)
        from = keeper_of(writer, from);
    if (is_for(writer, GFX125X))
        pause_for(writer, WAIT_OPERANDS_READ);
    emit(writer, "%s v%u, %s", from.kind == COLUMN_AGPR ? "v_accvgpr_read_b32" : "v_mov_b32",
         writer->data_vgpr, column_name(from).text);
    if (from.kind == COLUMN_AGPR)
        pause_for(writer, WAIT_ALU);
}

/* The body may overwrite v0, so the lane's index comes from v2, which holds 64 times it. */
static void write_stores(const struct writer *writer) {
    const struct columns *const outputs = &writer->plan->outputs;
    const unsigned offset = writer->offset_vgpr;
    const struct register_range helper = {COLUMN_VGPR, (uint8_t)writer->data_vgpr, 1};
    pause_for(writer, WAIT_LDS_AND_LOADS);
    pause_for(writer, WAIT_OPERANDS_READ);
    pause_for(writer, PART_LDS_FROM_GLOBAL);
    restore_exec(writer);
    emit(writer, "v_lshrrev_b32 v%u, 4, v2", offset);
    if (outputs->count > 1)
        emit(writer, "v_mul_u32_u24 v%u, %u, v%u", offset, outputs->count, offset);
    for (unsigned at = 0; at < outputs->count;) {
        const struct register_range direct = direct_run(writer, outputs, at);
        const struct register_range run = direct.count ? direct : helper;
        if (!direct.count)
            copy_to_helper(writer, outputs->items[at]);
        emit(writer, "global_store_dword%s v%u, %s, s[6:7] offset:%u", dword_suffix(run.count),
             offset, column_name(run).text, WORD * at);
        at += run.count;
    }
}

void wrapper_free(struct wrapper *wrapper) {
    buffer_free(&wrapper->head.words);
    buffer_free(&wrapper->loads.words);
    buffer_free(&wrapper->stores.words);
    buffer_free(&wrapper->text);
    body_free(&wrapper->assembled);
}

static bool columns_equal(const struct columns *a, const struct columns *b) {
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof *a->items) == 0;
}

bool wrapper_plans_equal(const struct wrapper_plan *a, const struct wrapper_plan *b) {
    return a->isa.target == b->isa.target && a->isa.wave == b->isa.wave &&
           a->zeroed_end == b->zeroed_end && a->input_prefix == b->input_prefix &&
           a->output_prefix == b->output_prefix && a->fills == b->fills &&
           columns_equal(&a->inputs, &b->inputs) && columns_equal(&a->outputs, &b->outputs);
}

/* Assembles the text so far onto the end of a piece, and starts the next text. */
static bool assemble(struct wrapper *wrapper, struct isa isa, struct wrapper_piece *piece,
                     cop_message *error) {
    const struct text text = {buffer_text(&wrapper->text), wrapper->text.size};
    struct body *const assembled = &wrapper->assembled;
    if (wrapper->text.failed)
        return out_of_memory(error);
    buffer_clear(&wrapper->text);
    if (!body_assemble(assembled, isa, text, MOST_PART_WORDS, error)) {
        error->line = error->column = 0; /* they are not the body's */
        return false;
    }
    wrapper->vgprs = MAX(wrapper->vgprs, assembled->registers.vgprs);
    wrapper->sgprs = MAX(wrapper->sgprs, assembled->registers.sgprs);
    buffer_append(&piece->words, body_words(assembled), WORD * body_word_count(assembled));
    return !piece->words.failed || out_of_memory(error);
}

static uint32_t end_of(const struct wrapper_piece *piece) {
    return piece->at + (uint32_t)piece->words.size;
}

static void write_branch(const struct writer *writer, uint32_t from, uint32_t to) {
    const uint32_t words = (to - from) / WORD - 1;
    const bool is_mishandled = branch_is_mishandled(writer->plan->isa.target, words);
    emit(writer, "%ss_branch %u", is_mishandled ? "s_nop 0\n" : "", words - is_mishandled);
}

static bool make_pieces(struct wrapper *wrapper, const struct wrapper_plan *plan,
                        const struct blob_marks *marks, const struct blob_section *section,
                        cop_message *error) {
    const unsigned offset_vgpr = spare_vgpr(plan, OUTPUT_OFFSET_VGPR + 1);
    const struct writer writer = {plan, &wrapper->text, offset_vgpr,
                                  spare_vgpr(plan, offset_vgpr + 1)};
    const uint32_t sled_end = section->body_at + WORD * section->sled_words;
    struct buffer *const buffers[] = {&wrapper->text, &wrapper->head.words, &wrapper->loads.words,
                                      &wrapper->stores.words};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_clear(buffers[i]);
    wrapper->vgprs = section->vgprs;
    wrapper->sgprs = section->sgprs;
    wrapper->head.at = marks->head_at;
    wrapper->loads.at = section->body_at;
    write_head(&writer);
    if (!assemble(wrapper, plan->isa, &wrapper->head, error))
        return false;
    write_branch(&writer, end_of(&wrapper->head), plan->fills ? marks->fill_at : section->body_at);
    if (!assemble(wrapper, plan->isa, &wrapper->head, error))
        return false;
    write_loads(&writer);
    if (!assemble(wrapper, plan->isa, &wrapper->loads, error))
        return false;
    write_stores(&writer);
    if (plan->output_prefix)
        write_branch(&writer, sled_end - WORD, marks->dump_at);
    else
        emit(&writer, "s_endpgm");
    if (!assemble(wrapper, plan->isa, &wrapper->stores, error))
        return false;
    wrapper->stores.at = sled_end - (uint32_t)wrapper->stores.words.size;
    return true;
}

bool wrapper_write(struct wrapper *wrapper, const struct wrapper_plan *plan,
                   const struct blob_marks *marks, struct blob_section *section, uint8_t *code,
                   cop_message *error) {
    const struct wrapper_piece *const pieces[] = {&wrapper->head, &wrapper->loads,
                                                  &wrapper->stores};
    if (!wrapper_plans_equal(&wrapper->plan, plan)) {
        wrapper->plan.isa.target = NULL;
        if (!make_pieces(wrapper, plan, marks, section, error))
            return false;
        wrapper->plan = *plan;
    }
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        memcpy(code + pieces[i]->at, pieces[i]->words.data, pieces[i]->words.size);
    section->vgprs = wrapper->vgprs;
    section->sgprs = wrapper->sgprs;
    section->body_at = end_of(&wrapper->loads);
    section->sled_words = (wrapper->stores.at - section->body_at) / WORD;
    return true;
}
