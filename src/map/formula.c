#include "map/formula.h"

#include "isa/expression.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct names {
    unsigned lane;
    const uint32_t *address;
};

static bool look_up(const void *context, struct text name, int64_t *value) {
    const struct names *const names = context;
    const bool is_address = names->address && text_is(name, "address");
    *value = is_address ? *names->address : names->lane;
    return is_address || text_is(name, "lane");
}

bool formula_evaluate(const char *text, unsigned lane, const uint32_t *address, int64_t *value,
                      cop_message *error) {
    const struct names names = {lane, address};
    struct scanner scanner = scanner_of(text_of(text), error);
    scanner.lookup = look_up;
    scanner.context = &names;
    if (scan_c_expression(&scanner, value) &&
        (scan_at_end(&scanner) || scan_expected(&scanner, "an operator or the end")))
        return true;
    error->line = 1;
    return false;
}

enum { VARIABLES = 2, MOST_BITS = 16, MOST_TERMS = 6, TERM_SIZE = 64 };
static const char *const variable_names[VARIABLES] = {"lane", "n"};

/* The value where every bit is clear, and what each bit of each variable adds to it, or flips. */
struct fit {
    bool is_xor;
    int64_t base; /* added last, also to an XOR */
    int64_t start;
    unsigned bits[VARIABLES];
    int64_t weights[VARIABLES][MOST_BITS];
};

struct terms {
    struct term {
        int64_t weight;
        char text[TERM_SIZE];
    } items[MOST_TERMS + 1]; /* the last takes those that are too many */
    unsigned count;
};

static unsigned bits_for(unsigned count) {
    return count > 1 ? 32 - (unsigned)__builtin_clz(count - 1) : 0;
}

static int32_t sample_at(struct samples samples, unsigned lane, unsigned n) {
    return lane < samples.lanes && n < samples.elements ? samples.values[n * samples.lanes + lane]
                                                        : NO_VALUE;
}

/* From two samples that differ in this bit alone; false if there are none. */
static bool measure_weight(struct samples samples, struct fit *fit, unsigned variable,
                           unsigned bit) {
    for (unsigned at = 0; at < samples.lanes * samples.elements; at++) {
        unsigned point[VARIABLES] = {at % samples.lanes, at / samples.lanes};
        if (samples.values[at] == NO_VALUE || point[variable] >> bit & 1)
            continue;
        point[variable] |= 1U << bit;
        const int64_t low = samples.values[at];
        const int64_t high = sample_at(samples, point[0], point[1]);
        if (high == NO_VALUE)
            continue;
        fit->weights[variable][bit] =
            fit->is_xor ? (high - fit->base) ^ (low - fit->base) : high - low;
        return true;
    }
    return false;
}

static int64_t fit_value(const struct fit *fit, unsigned lane, unsigned n) {
    const unsigned point[VARIABLES] = {lane, n};
    int64_t value = 0;
    for (unsigned variable = 0; variable < VARIABLES; variable++) {
        for (unsigned bit = 0; bit < fit->bits[variable]; bit++) {
            const int64_t weight = point[variable] >> bit & 1 ? fit->weights[variable][bit] : 0;
            value = fit->is_xor ? value ^ weight : value + weight;
        }
    }
    return value;
}

/* A bit that the samples leave open continues its neighbour's field, which reads best. */
static void measure_weights(struct samples samples, struct fit *fit, unsigned variable) {
    int64_t *const weights = fit->weights[variable];
    bool known[MOST_BITS] = {0};
    for (unsigned bit = 0; bit < fit->bits[variable]; bit++) {
        known[bit] = measure_weight(samples, fit, variable, bit);
        if (!known[bit] && bit)
            weights[bit] = 2 * weights[bit - 1];
    }
    for (unsigned bit = fit->bits[variable]; bit-- > 1;)
        if (!known[bit - 1] && !weights[bit - 1] && weights[bit] % 2 == 0)
            weights[bit - 1] = weights[bit] / 2;
}

static bool fit_samples(struct samples samples, struct fit *fit) {
    bool started = false;
    fit->bits[0] = bits_for(samples.lanes);
    fit->bits[1] = bits_for(samples.elements);
    for (unsigned variable = 0; variable < VARIABLES; variable++)
        measure_weights(samples, fit, variable);
    for (unsigned at = 0; at < samples.lanes * samples.elements; at++) {
        if (samples.values[at] == NO_VALUE)
            continue;
        const int64_t wanted = samples.values[at] - fit->base;
        const int64_t given = fit_value(fit, at % samples.lanes, at / samples.lanes);
        const int64_t start = fit->is_xor ? wanted ^ given : wanted - given;
        if (started && start != fit->start)
            return false;
        fit->start = start;
        started = true;
    }
    return started;
}

PRINTF_LIKE(3, 4) static void add_term(struct terms *terms, int64_t weight, const char *format,
                                       ...) {
    struct term *const term = &terms->items[MIN(terms->count, MOST_TERMS)];
    va_list values;
    va_start(values, format);
    vsnprintf(term->text, sizeof term->text, format, values);
    va_end(values);
    term->weight = weight;
    terms->count++;
}

/* Adds weight * ((variable >> shift) & mask), without the steps that change nothing. */
static void add_field(struct terms *terms, const struct fit *fit, unsigned variable, unsigned shift,
                      unsigned mask, int64_t weight) {
    const char *const name = variable_names[variable];
    const bool whole = mask == low_bits(fit->bits[variable] - shift);
    const bool in_place = llabs(weight) == INT64_C(1) << shift;
    char factor[24] = "";
    if (llabs(weight) != 1)
        snprintf(factor, sizeof factor, "%lld*", llabs(weight));
    if (whole && !shift)
        add_term(terms, weight, "%s%s", factor, name);
    else if (in_place)
        add_term(terms, weight, "(%s & %u)", name, mask << shift);
    else if (whole)
        add_term(terms, weight, "%s(%s >> %u)", factor, name, shift);
    else if (!shift)
        add_term(terms, weight, "%s(%s & %u)", factor, name, mask);
    else
        add_term(terms, weight, "%s((%s >> %u) & %u)", factor, name, shift, mask);
}

static void add_sum_terms(struct terms *terms, const struct fit *fit, unsigned variable) {
    const int64_t *const weights = fit->weights[variable];
    for (unsigned bit = 0, end; bit < fit->bits[variable]; bit = end) {
        for (end = bit + 1; end < fit->bits[variable] && weights[end] == 2 * weights[end - 1];)
            end++;
        if (weights[bit])
            add_field(terms, fit, variable, bit, (unsigned)low_bits(end - bit), weights[bit]);
    }
}

/* One term for all the bits that move by the same distance. */
static void add_xor_terms(struct terms *terms, const struct fit *fit, unsigned variable) {
    for (int distance = -MOST_BITS; distance < 32; distance++) {
        unsigned mask = 0;
        for (int bit = MAX(0, -distance); bit < (int)fit->bits[variable]; bit++)
            mask |= (unsigned)(fit->weights[variable][bit] >> (bit + distance) & 1) << bit;
        if (!mask)
            continue;
        const int shift = __builtin_ctz(mask);
        add_field(terms, fit, variable, (unsigned)shift, mask >> shift,
                  INT64_C(1) << (shift + distance));
    }
}

/* Heavier terms come first, and those that are taken away last. */
static int compare_terms(const void *left, const void *right) {
    const struct term *const a = left;
    const struct term *const b = right;
    return a->weight == b->weight ? strcmp(a->text, b->text) : a->weight > b->weight ? -1 : 1;
}

/* False if it has too many terms to be of help. */
static bool write_fit(const struct fit *fit, struct buffer *text) {
    struct terms terms = {0};
    const int64_t constant = fit->is_xor ? fit->base : fit->start;
    for (unsigned variable = 0; variable < VARIABLES; variable++) {
        if (fit->is_xor)
            add_xor_terms(&terms, fit, variable);
        else
            add_sum_terms(&terms, fit, variable);
    }
    if (terms.count > MOST_TERMS || (fit->is_xor && !terms.count))
        return false;
    qsort(terms.items, terms.count, sizeof terms.items[0], compare_terms);
    const bool leads = !terms.count || terms.items[0].weight < 0;
    const bool wraps = fit->is_xor && constant;
    if (leads)
        buffer_printf(text, "%" PRId64, constant);
    buffer_puts(text, wraps ? "(" : "");
    for (unsigned i = 0; i < terms.count; i++) {
        const char *const joint = fit->is_xor ? " ^ " : terms.items[i].weight < 0 ? " - " : " + ";
        buffer_printf(text, "%s%s", i || leads ? joint : "", terms.items[i].text);
    }
    if (fit->is_xor && fit->start)
        buffer_printf(text, " ^ %" PRId64, fit->start);
    buffer_puts(text, wraps ? ")" : "");
    if (constant && !leads)
        buffer_printf(text, " %c %lld", constant < 0 ? '-' : '+', llabs(constant));
    return true;
}

/* (factor*lane + step) & mask, within each group of mask + 1 lanes. A factor of 1 rotates. */
struct wrap {
    unsigned mask, factor, step;
};

/* Finds the step, which must be the same for all. */
static bool fit_wrap(struct samples samples, struct wrap *wrap) {
    bool started = false;
    for (unsigned at = 0; at < samples.lanes * samples.elements; at++) {
        const unsigned lane = at % samples.lanes;
        const unsigned value = (unsigned)samples.values[at];
        const unsigned step = (value - wrap->factor * lane) & wrap->mask;
        if (samples.values[at] == NO_VALUE)
            continue;
        if ((value ^ lane) & ~wrap->mask || (started && wrap->step != step))
            return false;
        wrap->step = step;
        started = true;
    }
    return started;
}

static void write_wrap(unsigned lanes, struct wrap wrap, struct buffer *text) {
    const unsigned size = wrap.mask + 1;
    const bool falls = wrap.factor > size / 2;
    const bool back = wrap.step >= size / 2;
    const unsigned factor = falls ? size - wrap.factor : wrap.factor;
    if (lanes > size)
        buffer_printf(text, "(lane & ~%u) | (", wrap.mask);
    buffer_puts(text, "(");
    if (falls)
        buffer_printf(text, "%u - ", wrap.step);
    if (factor != 1)
        buffer_printf(text, "%u*", factor);
    buffer_puts(text, "lane");
    if (!falls && wrap.step)
        buffer_printf(text, " %c %u", back ? '-' : '+', back ? size - wrap.step : wrap.step);
    buffer_printf(text, ") & %u%s", wrap.mask, lanes > size ? ")" : "");
}

static void keep_shorter(struct buffer *candidate, char best[FORMULA_SIZE]) {
    if (!candidate->failed && candidate->size < (*best ? strlen(best) : FORMULA_SIZE))
        snprintf(best, FORMULA_SIZE, "%s", buffer_text(candidate));
    candidate->size = 0;
}

/* A formula that is one field needs none. */
static void drop_outer_parentheses(char *text) {
    if (text[0] != '(' || strchr(text, ')')[1] != '\0' || strchr(text + 1, '('))
        return;
    *strchr(text, ')') = '\0';
    memmove(text, text + 1, strlen(text));
}

bool formula_find(struct samples samples, char text[FORMULA_SIZE], bool *failed) {
    struct buffer candidate = {0};
    int32_t least = INT32_MAX;
    *text = '\0';
    for (unsigned at = 0; at < samples.lanes * samples.elements; at++)
        if (samples.values[at] != NO_VALUE)
            least = MIN(least, samples.values[at]);
    struct fit fits[] = {{.is_xor = false}, {.is_xor = true}, {.is_xor = true, .base = least}};
    for (size_t i = 0; i < COUNT_OF(fits); i++)
        if (fit_samples(samples, &fits[i]) && write_fit(&fits[i], &candidate))
            keep_shorter(&candidate, text);
    const bool only_rotations = *text; /* bit fields say more than a product does */
    for (unsigned bits = 2; bits <= bits_for(samples.lanes); bits++) {
        struct wrap wrap = {.mask = (unsigned)low_bits(bits)};
        for (wrap.factor = 1; wrap.factor <= (only_rotations ? 1 : wrap.mask); wrap.factor++) {
            if (!fit_wrap(samples, &wrap))
                continue;
            write_wrap(samples.lanes, wrap, &candidate);
            keep_shorter(&candidate, text);
        }
    }
    *failed |= candidate.failed;
    buffer_free(&candidate);
    drop_outer_parentheses(text);
    return *text;
}
