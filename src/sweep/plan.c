#include "sweep/plan.h"

#include "base/hash.h"
#include "base/json_writer.h"
#include "isa/example.h"
#include "isa/renaming.h"
#include "record/record.h"
#include "sweep/random_rows.h"

#include <inttypes.h>

/* One value of each variable. */
struct choice {
    struct text texts[LIMIT_VARIABLES];
    char rooms[LIMIT_VARIABLES][NUMBER_TEXT_SIZE];
    unsigned sets; /* that all of them are for */
};

void plan_release(struct plan *plan) {
    probe_release(&plan->base);
    buffer_free(&plan->body.pieces);
    for (size_t i = 0; i < plan->setting_count; i++)
        buffer_free(&plan->settings[i].value.pieces);
    for (size_t i = 0; i < plan->variable_count; i++)
        values_free(&plan->values[i]);
}

/* The index counts the combinations of the variables in `used` only. False if it is past them. */
static bool choose(const struct plan *plan, uint32_t used, uint64_t index, struct choice *choice) {
    choice->sets = EVERY_SET;
    for (size_t i = plan->variable_count; i-- > 0;) {
        const struct value_list *const list = &plan->values[i];
        if (!(used >> i & 1))
            continue;
        const struct value value = values_at(list, index % list->count, choice->rooms[i]);
        choice->texts[i] = value.text;
        choice->sets &= value.sets;
        index /= list->count;
    }
    return index == 0;
}

/* 0 for what is not a target. */
static unsigned set_of(const struct plan *plan, const struct choice *choice) {
    struct buffer name = {0};
    struct target_id id;
    cop_message unused;
    template_fill(plan->target, choice->texts, &name);
    const bool known = target_id_parse(buffer_text(&name), &id, &unused);
    buffer_free(&name);
    return known ? 1U << id.target->set : 0;
}

bool plan_setting_value(const struct plan *plan, const struct swept_setting *setting,
                        uint64_t index, struct buffer *value) {
    struct choice choice;
    if (!choose(plan, setting->value.uses, index, &choice))
        return false;
    template_fill(&setting->value, choice.texts, value);
    return true;
}

const struct swept_setting *plan_setting(const struct plan *plan, const char *name) {
    for (size_t i = 0; i < plan->setting_count; i++)
        if (strcmp(plan->settings[i].name, name) == 0)
            return &plan->settings[i];
    return NULL;
}

bool plan_sets(const struct plan *plan, unsigned *sets, cop_message *error) {
    enum { MOST_TARGETS = 1 << 16 };
    struct choice choice;
    *sets = plan->target ? 0 : 1U << plan->base.target.target->set;
    for (uint64_t i = 0; plan->target && choose(plan, plan->target->uses, i, &choice); i++) {
        if (i == MOST_TARGETS)
            return refuse(error,
                          "the target has more values than the limit of %d\nlist the "
                          "targets, or use a pattern such as gfx11*",
                          MOST_TARGETS);
        *sets |= set_of(plan, &choice);
    }
    return true;
}

bool plan_measure(struct plan *plan, cop_message *error) {
    size_t text = 0;
    size_t listed = 0;
    bool overflows = false;
    plan->size = 1;
    for (size_t i = 0; i < plan->variable_count; i++) {
        overflows |= __builtin_mul_overflow(plan->size, plan->values[i].count, &plan->size);
        plan->is_uneven |= plan->target && plan->values[i].has_mnemonics;
        text += plan->values[i].texts.size;
        listed += plan->values[i].starts.size / sizeof(uint32_t);
    }
    const uint64_t limit = plan->is_uneven ? LIMIT_UNEVEN_COMBINATIONS : LIMIT_COMBINATIONS;
    if (overflows || plan->size > limit)
        return refuse(error,
                      "the sweep has more combinations than the limit of %" PRIu64 "%s\nuse fewer "
                      "values, or split them over several sweeps",
                      limit, plan->is_uneven ? " for a pattern with a swept target" : "");
    return (text <= LIMIT_VALUE_TEXT && listed <= LIMIT_LISTED_VALUES) ||
           refuse(error,
                  "together, the values are past the limit of %d, or of %zu MiB\nuse a range, or "
                  "split them over several sweeps",
                  LIMIT_LISTED_VALUES, LIMIT_VALUE_TEXT / MIB);
}

void plan_sign(struct plan *plan, uint64_t context) {
    uint64_t hash = template_hash(&plan->body, probe_fingerprint(&plan->base, context));
    for (size_t i = 0; i < plan->setting_count; i++) {
        const struct swept_setting *const setting = &plan->settings[i];
        hash =
            template_hash(&setting->value, hash_bytes(hash, setting->name, strlen(setting->name)));
    }
    for (size_t i = 0; i < plan->variable_count; i++)
        hash = values_hash(&plan->values[i],
                           hash_bytes(hash, plan->names[i].start, plan->names[i].length));
    results_make_tag(plan->tag, hash);
}

/* Whether the combination pairs a pattern's mnemonic with a target that lacks it. A value that is
 * no target at all is not skipped, since it must get its refusal. */
static bool is_gap(const void *context, uint64_t index) {
    const struct plan *const plan = context;
    struct choice choice;
    choose(plan, UINT32_MAX, index, &choice);
    const unsigned set = set_of(plan, &choice);
    return set && !(choice.sets & set);
}

struct stretch plan_take(const struct plan *plan, struct stretch *rest, uint64_t count) {
    struct stretch taken = {rest->first, rest->first, 0};
    if (!plan->is_uneven) {
        taken.count = MIN(count, rest->count);
        taken.end += taken.count;
    }
    for (; plan->is_uneven && taken.count < count && taken.end < rest->end; taken.end++) {
        if (!is_gap(plan, taken.end))
            taken.count++;
        else if (!taken.count)
            taken.first++;
    }
    rest->first = taken.end;
    rest->count -= taken.count;
    return taken;
}

struct record_series plan_series(const struct plan *plan, struct stretch stretch) {
    return (struct record_series){plan->tag, stretch.first, stretch.end,
                                  plan->is_uneven ? is_gap : NULL, plan};
}

struct stretch plan_shard(const struct plan *plan, uint64_t number, uint64_t total) {
    struct stretch space = {0, plan->size, plan->size};
    struct stretch rest = plan_take(plan, &space, plan->size);
    const uint64_t least = rest.count / total;
    const uint64_t larger = rest.count % total; /* the first shards have one more */
    plan_take(plan, &rest, number * least + MIN(number, larger));
    return plan_take(plan, &rest, least + (number < larger));
}

/* Whether every JSON reader would give this back unchanged, if it were written as a number. */
static bool is_plain_integer(struct text text) {
    const size_t sign = text_starts_with(text, "-");
    for (size_t i = sign; i < text.length; i++)
        if (!is_digit(text.start[i]))
            return false;
    return text.length > sign && text.length <= 15 && (text.start[sign] != '0' || text.length == 1);
}

static void put_members(const struct plan *plan, uint64_t index, const struct choice *choice,
                        struct buffer *members) {
    char number[NUMBER_TEXT_SIZE];
    buffer_assign(members, plan->tag, strlen(plan->tag));
    buffer_append(members, number, (size_t)(put_integer(number, (int64_t)index) - number));
    json_open_object(members, "vars");
    for (size_t i = 0; i < plan->variable_count; i++) {
        json_add_key(members, plan->names[i]);
        if (is_plain_integer(choice->texts[i]))
            json_add_raw(members, NULL, choice->texts[i]);
        else
            json_add_text(members, NULL, choice->texts[i]);
    }
    json_close_object(members);
}

/* A mnemonic that is the whole body gets a probe of its own, and `*fitted` is then its row. One
 * among other lines gets the operands of its example. */
static bool write_body(const struct plan *plan, const struct choice *choice, cop_probe *probe,
                       const struct opcode **fitted, cop_message *error) {
    char examples[LIMIT_VARIABLES][INSN_TEXT_SIZE];
    struct text texts[LIMIT_VARIABLES];
    for (size_t i = 0; i < plan->variable_count; i++) {
        const struct opcode *const op =
            plan_fits_operands(plan, i) ? bare_mnemonic(probe, choice->texts[i]) : NULL;
        texts[i] = choice->texts[i];
        if (!op)
            continue;
        if (plan->body.is_one_place) {
            *fitted = op;
            return fit_probe(probe, op, plan->random_rows, error);
        }
        texts[i] = text_of(insn_example_text((struct isa){probe->target.target, probe_wave(probe)},
                                             op, examples[i]));
    }
    template_fill(&plan->body, texts, &probe->body);
    /* A mnemonic that needs no operands has no input to give edges. */
    if (probe->options[OPTION_EDGE_ROWS] && plan->body.is_one_place &&
        opcode_named_anywhere(text_trim(probe_body(probe))))
        probe->options[OPTION_EDGE_ROWS] = 0;
    return true;
}

bool plan_expand(const struct plan *plan, uint64_t index, cop_probe *probe, struct buffer *members,
                 cop_message *error) {
    struct choice choice;
    choose(plan, UINT32_MAX, index, &choice);
    if (!probe_copy(probe, &plan->base, error))
        return false;
    /* Random rows have a value for each input, so they wait for swept inputs. */
    const bool remakes_rows = plan->random_rows.count && plan_setting(plan, "inputs");
    if (remakes_rows)
        buffer_clear(&probe->rows);
    for (size_t i = 0; i < plan->setting_count; i++) {
        const struct swept_setting *const setting = &plan->settings[i];
        struct buffer *const value = members; /* which is free until the end */
        template_fill(&setting->value, choice.texts, value);
        if (value->failed)
            return out_of_memory(error);
        if (plan->set(probe, setting->name, buffer_text(value), error))
            continue;
        if (error->status == COP_NO_MEMORY)
            return false;
        probe_keep_refused(probe, setting->name, buffer_text(value));
    }
    if (remakes_rows &&
        !probe_set_random_rows(probe, plan->random_rows.count, plan->random_rows.seed, error))
        return false;
    const struct opcode *fitted = NULL;
    if (!write_body(plan, &choice, probe, &fitted, error))
        return false;
    put_members(plan, index, &choice, members);
    if (fitted)
        json_add_string(members, record_text_keys[TEXT_FITTED], opcode_name(fitted));
    if (probe->body.failed || members->failed)
        return out_of_memory(error);
    return probe->body.size <= LIMIT_BODY ||
           refuse(error,
                  "with its values, the body is longer than the limit of %zu MiB\nshorten it",
                  LIMIT_BODY / MIB);
}
