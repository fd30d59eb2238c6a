/* Nothing unwinds through cop or the C libraries in it, so the minimal build drops their tables. */
SECTIONS {
    /DISCARD/ : { *(.eh_frame) }
} INSERT AFTER .text;
