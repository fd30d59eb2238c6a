/* The meaning of gfx125x's permlanes within groups of lanes. */
#ifndef ISA_PERMLANE_H
#define ISA_PERMLANE_H

enum group_move { GROUP_BROADCAST, GROUP_UP, GROUP_DOWN, GROUP_XOR };

/* The lane that `lane` reads, in groups of `size`. A lane without a source reads its own value. */
static inline unsigned group_move_source(enum group_move move, unsigned lane, unsigned number,
                                         unsigned size) {
    const unsigned place = lane % size;
    switch (move) {
    case GROUP_BROADCAST: return lane - place + number % size;
    case GROUP_UP: return place >= number ? lane - number : lane;
    case GROUP_DOWN: return number < size - place ? lane + number : lane;
    default: return (lane ^ number) < lane - place + size ? lane ^ number : lane;
    }
}

#endif
