/* The usual layout, but for a gap in which a patch can widen the note without moving it. */
OVERWRITE_SECTIONS {
    .dynsym ALIGN(. + 64, 8) : { *(.dynsym) }
    .gnu.hash : { *(.gnu.hash) }
    .hash : { *(.hash) }
    .dynstr : { *(.dynstr) }
}

/* The linker's name and version would make the bytes depend on its build. */
SECTIONS {
    /DISCARD/ : { *(.comment) }
} INSERT AFTER .text;
