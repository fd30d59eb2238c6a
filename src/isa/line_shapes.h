/* Reads long lists of words at speed. A tool writes all its lines alike, so the shape of one line
 * that words_parse_line took says where the digits of the others are. */
#ifndef ISA_LINE_SHAPES_H
#define ISA_LINE_SHAPES_H

#include "base/text.h"

enum { SHAPE_WORDS = 4, SHAPE_WIDTH = 128 };

struct line_shape {
    uint8_t fixed[SHAPE_WIDTH];       /* the characters that are no digits, with the line end */
    uint8_t is_fixed[SHAPE_WIDTH];    /* 0xff at each of them */
    uint8_t byte_at[4 * SHAPE_WORDS]; /* where the two digits of each byte are */
    uint8_t last;                     /* where the line feed is; 0 until the shape is learned */
};

/* All zeros to start with. */
struct line_shapes {
    struct line_shape by_words[SHAPE_WORDS];
};

/* `line` includes its line end, and holds `count` words. Lines with comments teach nothing. */
void line_shapes_learn(struct line_shapes *shapes, struct text line, size_t count);

struct shaped_line {
    uint32_t words[SHAPE_WORDS];
    uint32_t count;
    uint32_t length; /* of its text, with the line end */
};

/* Reads up to `most` leading lines of known shapes, and returns how many. It leaves the last few of
 * a text. Many at a time are quicker, since the processor overlaps them. */
size_t line_shapes_read(const struct line_shapes *shapes, struct text text,
                        struct shaped_line *lines, size_t most);

#endif
