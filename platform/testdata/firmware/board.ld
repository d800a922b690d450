/* Flash apart from two RAMs, with devices between them. */
ENTRY(_start)
MEMORY {
    flash (rx) : ORIGIN = 0x00000000, LENGTH = 64K
    fast (rwx) : ORIGIN = 0x08000000, LENGTH = 4K
    ram (rwx) : ORIGIN = 0x80000000, LENGTH = 16K
}
SECTIONS {
    .text : { *(.start) *(.text*) *(.rodata* .srodata*) . = ALIGN(4); } > flash
    .fast : { fast_start = .; *(.fast) . = ALIGN(4); fast_end = .; } > fast AT > flash
    .data : { data_start = .; *(.data* .sdata* .bss* .sbss*) . = ALIGN(4); data_end = .; } > ram AT > flash
    .stack (NOLOAD) : { . += 8K; . = ALIGN(16); stack_end = .; } > ram
    fast_image = LOADADDR(.fast);
    data_image = LOADADDR(.data);
}
