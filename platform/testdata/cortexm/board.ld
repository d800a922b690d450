/* The stack lies in another RAM than the variables, as on many chips with tightly coupled memory. */
MEMORY {
    flash (rx) : ORIGIN = 0x08000000, LENGTH = 64K
    ram (rw) : ORIGIN = 0x24000000, LENGTH = 32K
}
stack_top = 0x20008000;

SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > flash
    .text : { *(.text*) *(.rodata*) } > flash
    .data : { data_start = .; *(.data*) data_end = .; } > ram AT > flash
    .bss : { *(.bss*) } > ram
    data_image = LOADADDR(.data);
}
