/* As other toolchains link: one writable, executable segment at 0x80000000. */
ENTRY(_start)
PHDRS { all PT_LOAD FLAGS(7); }
SECTIONS {
    . = 0x80000000;
    .text : { *(.text) } :all
    .data : { *(.data) } :all
}
