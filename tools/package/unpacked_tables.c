/* Unpacks the large tables before main runs. packed_tables.cmake says how they are packed. */
#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

__asm__(".pushsection .rodata\n"
        "packed: .incbin \"tables.zst\"\n"
        "packed_end:\n.popsection");
__attribute__((visibility("hidden"))) extern const char packed[], packed_end[];

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker names a section's bounds so. */
extern char __start_cop_tables[], __stop_cop_tables[];

__attribute__((constructor)) static void unpack_tables(void) {
    const size_t size = (size_t)(__stop_cop_tables - __start_cop_tables);
    if (ZSTD_decompress(__start_cop_tables, size, packed, (size_t)(packed_end - packed)) == size)
        return;
    fputs("cop: error: out of memory\n", stderr);
    exit(2);
}
