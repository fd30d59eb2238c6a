/* Unpacks the large tables before main runs. packed_tables.cmake says how they are packed. */
#include <stdint.h>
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
    const size_t size = (uintptr_t)__stop_cop_tables - (uintptr_t)__start_cop_tables;
    const size_t packed_size = (uintptr_t)packed_end - (uintptr_t)packed;
    if (ZSTD_decompress(__start_cop_tables, size, packed, packed_size) == size)
        return;
    fputs("cop: error: out of memory\n", stderr);
    exit(2);
}
