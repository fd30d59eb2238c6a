#include "model/matrix/product.h"

#include "model/matrix/sum.h"

enum { MOST_LINES = 32 };

struct value {
    uint64_t bits;
    uint8_t cause;
};

/* A row of A or a column of B. */
struct line {
    struct factors factors;
    uint8_t causes[MOST_PRODUCTS]; /* of each element */
    uint8_t cause; /* of the whole, or in a sparse product's B of its scales alone */
    uint8_t columns[MOST_PRODUCTS]; /* that the stored elements of a sparse A stand in */
};

static struct value read_bits(const struct product_source *source, struct matrix_place place,
                              unsigned width) {
    if (source->is_uniform)
        return (struct value){source->value & low_bits(width), source->cause};
    const struct view *const views = &source->views[place.bit / 32];
    const unsigned shift = place.bit % 32;
    uint64_t bits = 0;
    uint64_t causes = 0;
    uint8_t cause = 0;
    for (unsigned i = 0; 32 * i < shift + width; i++) {
        bits |= (uint64_t)views[i].values[place.lane] << 32 * i;
        causes |= (uint64_t)view_causes(views[i], place.lane) << 32 * i;
    }
    for (unsigned byte = shift / 8; causes && 8 * byte < shift + width; byte++)
        cause = worse_cause(cause, (uint8_t)(causes >> 8 * byte));
    return (struct value){bits >> shift & low_bits(width), cause};
}

/* Reads a value of the operand's type; `part` chooses one of a sparse pair. */
static struct value read_element(struct model *model, const struct product *product,
                                 enum matrix_operand operand, struct matrix_element element,
                                 unsigned part) {
    const struct matrix *const matrix = &product->matrix;
    const unsigned width = matrix_type_bits(matrix->types[operand]);
    struct matrix_place place = matrix_locate(matrix, operand, element);
    place.bit += part * width;
    struct value value = read_bits(&product->sources[operand], place, width);
    while (matrix->rules[operand].copies && (place.lane += COPY_LANES) < matrix->isa.wave) {
        const struct value copy = read_bits(&product->sources[operand], place, width);
        value.cause = worse_cause(value.cause, copy.cause);
        if (!value.cause && copy.bits != value.bits)
            value.cause = cause_here(model, CAUSE_DOUBT, DOUBT_UNEQUAL_COPIES);
    }
    return value;
}

/* The bits of A, B and C that ask for a negation. An MFMA of f64 has them in blgp. */
static unsigned negations(const struct matrix *matrix) {
    return !matrix->is_mfma             ? matrix->modifiers.neg_lo
           : matrix->pipe == PIPE_DGEMM ? matrix->modifiers.blgp
                                        : 0;
}

/* Of 16-bit floats, neg_lo negates the even elements and neg_hi the odd ones. */
static uint64_t apply_sign(const struct matrix *matrix, enum matrix_operand input, unsigned k,
                           uint64_t bits) {
    const enum matrix_type type = matrix->types[input];
    const unsigned width = matrix_type_bits(type);
    const unsigned signs = width == 16 && k % 2 ? matrix->modifiers.neg_hi : negations(matrix);
    const bool is_set = signs >> input & 1;
    if (matrix_type_is_integer(type))
        return type == MATRIX_I8 || is_set ? (uint64_t)sign_extend(bits, width) : bits;
    return bits ^ (uint64_t)is_set << (width - 1);
}

static struct matrix_element element_of(enum matrix_operand input, unsigned block, unsigned line,
                                        unsigned k) {
    return input == MATRIX_A ? (struct matrix_element){{block, line, k}}
                             : (struct matrix_element){{block, k, line}};
}

static void read_indices(struct model *model, const struct product *product, unsigned row,
                         struct line *line) {
    for (unsigned i = 0; i < product->matrix.k / 2U; i++) {
        const unsigned group = i / 2 * SPARSE_GROUP;
        const struct value index =
            read_element(model, product, MATRIX_INDEX, element_of(MATRIX_A, 0, row, group), i % 2);
        line->columns[i] = (uint8_t)(group + index.bits);
        line->cause = worse_cause(line->cause, index.cause);
        if (!line->cause && i % 2 && line->columns[i] <= line->columns[i - 1])
            line->cause = cause_here(model, CAUSE_DOUBT, DOUBT_SPARSE_INDICES);
    }
}

static void read_line(struct model *model, const struct product *product, enum matrix_operand input,
                      unsigned block, unsigned index, struct line *line) {
    const struct matrix *const matrix = &product->matrix;
    const bool is_packed = matrix->is_sparse && input == MATRIX_A;
    line->cause = 0;
    for (unsigned i = 0; i < (is_packed ? matrix->k / 2U : matrix->k); i++) {
        const unsigned k = is_packed ? i / 2 * SPARSE_GROUP : i;
        const struct value value = read_element(
            model, product, input, element_of(input, block, index, k), is_packed ? i % 2 : 0);
        line->factors.values[i] = apply_sign(matrix, input, i, value.bits);
        line->causes[i] = value.cause;
        if (is_packed || !matrix->is_sparse)
            line->cause = worse_cause(line->cause, value.cause);
    }
    for (unsigned i = 0; matrix->scale_block && i < matrix->k / matrix->scale_block; i++) {
        const struct value scale =
            read_element(model, product, MATRIX_SCALE_A + input,
                         element_of(input, block, index, i * matrix->scale_block), 0);
        line->factors.scales[i] = (uint8_t)scale.bits;
        line->cause = worse_cause(line->cause, scale.cause);
    }
    if (is_packed)
        read_indices(model, product, index, line);
}

/* neg_hi takes the absolute value of C, before any negation. */
static struct value read_c(struct model *model, const struct product *product,
                           struct matrix_element element) {
    const struct matrix *const matrix = &product->matrix;
    const uint64_t sign = UINT64_C(1) << (matrix_type_bits(matrix->types[MATRIX_C]) - 1);
    struct value c = read_element(model, product, MATRIX_C, element, 0);
    if (matrix_type_is_integer(matrix->types[MATRIX_C]))
        return c;
    c.bits &= matrix->modifiers.neg_hi >> MATRIX_C & 1 ? ~sign : UINT64_MAX;
    c.bits ^= negations(matrix) >> MATRIX_C & 1 ? sign : 0;
    return c;
}

static struct value compute_element(struct model *model, const struct product *product,
                                    struct matrix_element element, const struct line *row,
                                    const struct line *column) {
    const struct matrix *const matrix = &product->matrix;
    const struct value c = read_c(model, product, element);
    struct sum sum = {
        matrix, model->wave->modes, matrix->k, {&row->factors, &column->factors}, c.bits};
    uint8_t cause = worse_cause(worse_cause(row->cause, column->cause), c.cause);
    struct factors chosen;
    if (matrix->is_sparse) {
        sum.count /= 2;
        sum.inputs[MATRIX_B] = &chosen;
        for (unsigned i = 0; i < sum.count; i++) {
            chosen.values[i] = column->factors.values[row->columns[i]];
            cause = worse_cause(cause, column->causes[row->columns[i]]);
        }
    }
    const struct outcome outcome = matrix_sum(&sum);
    note_evidence(model, outcome.evidence);
    const uint8_t own = outcome.doubt && (!cause || cause == CAUSE_APPROXIMATE)
                            ? cause_here(model, CAUSE_DOUBT, outcome.doubt)
                        : outcome.approximate ? CAUSE_APPROXIMATE
                                              : 0;
    return (struct value){outcome.bits, worse_cause(cause, own)};
}

static void write_element(struct product *product, struct matrix_element element,
                          struct value value) {
    const struct matrix_place place = matrix_locate(&product->matrix, MATRIX_D, element);
    const unsigned width = product->matrix.rules[MATRIX_D].width;
    for (unsigned bit = 0; bit < width; bit += 32) {
        struct vector *const vector = &product->result[(place.bit + bit) / 32];
        const uint32_t mask = (uint32_t)low_bits(width);
        vector->values[place.lane] |= ((uint32_t)(value.bits >> bit) & mask) << place.bit % 32;
        vector->causes[place.lane] |= (all_bytes(value.cause) & mask) << place.bit % 32;
    }
}

bool product_compute(struct model *model, struct product *product) {
    const struct matrix *const matrix = &product->matrix;
    struct line columns[MOST_LINES];
    struct line row;
    bool has_causes = false;
    for (unsigned block = 0; block < matrix->blocks; block++) {
        for (unsigned j = 0; j < matrix->n; j++)
            read_line(model, product, MATRIX_B, block, j, &columns[j]);
        for (unsigned i = 0; i < matrix->m; i++) {
            read_line(model, product, MATRIX_A, block, i, &row);
            for (unsigned j = 0; j < matrix->n; j++) {
                const struct matrix_element element = {{block, i, j}};
                const struct value value =
                    compute_element(model, product, element, &row, &columns[j]);
                write_element(product, element, value);
                has_causes |= value.cause != 0;
            }
        }
    }
    return has_causes;
}
