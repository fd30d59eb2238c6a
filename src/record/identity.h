/* What makes two records answers to the same question. */
#ifndef RECORD_IDENTITY_H
#define RECORD_IDENTITY_H

#include "isa/opcode.h"
#include "record/record.h"

/* The parts of a trait word. */
#define TRAIT_OLD_MODES UINT64_C(0x3)       /* ieee and dx10_clamp, or their defaults */
#define TRAIT_LACKS_OLD_MODES UINT64_C(0x4) /* as gfx12 does */
#define TRAIT_TARGET UINT64_C(0xfffff8)
#define TRAIT_RESULT UINT64_C(0xffffffffff000000)

struct identity {
    /* A hash of the body, the rows and the settings that every target has. Absent ones count as
     * their defaults; comments, spacing and an instruction's other names make no difference. */
    uint64_t question;
    uint64_t traits; /* which tell the best partner among several */
};

struct identity record_identity(const cop_record *record);

/* Takes the next line that holds more than a comment off `rest`, and splits it after its labels and
 * its first word. It works on any text, whether cop can encode that or not. */
struct body_line {
    struct text labels;
    struct text mnemonic;
    struct text operands;
};
bool next_body_line(struct text *rest, struct body_line *line);

#endif
