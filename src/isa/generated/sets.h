/* Made by tools/isa/generate.py from src/isa/tables. Do not edit. */
/* clang-format off */
#ifndef ISA_GENERATED_SETS_H
#define ISA_GENERATED_SETS_H

enum instruction_set {
    SET_GFX9_GENERIC,
    SET_GFX900,
    SET_GFX904,
    SET_GFX906,
    SET_GFX908,
    SET_GFX90A,
    SET_GFX9_4_GENERIC,
    SET_GFX942,
    SET_GFX950,
    SET_GFX1010,
    SET_GFX1011,
    SET_GFX1013,
    SET_GFX1030,
    SET_GFX1100,
    SET_GFX1150,
    SET_GFX1200,
    SET_GFX1250,
    SET_GFX1251,
    SET_COUNT,
};

#endif
