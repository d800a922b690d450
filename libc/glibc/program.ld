/* [unmapped][code, constants][stack][data, heap]: a null pointer, a store into code and a stack
   overflow each leave the range that the access is checked against. */
ENTRY(_start)

PHDRS {
    code PT_LOAD FILEHDR PHDRS FLAGS(5); /* glibc and the unwinder read the program headers */
    stack PT_LOAD FLAGS(6);
    data PT_LOAD FLAGS(6);
    tls PT_TLS;
    unwind PT_GNU_EH_FRAME;
    /* Only a program that makes trampolines, as for Fortran's internal procedures, runs code there. */
    stack_rights PT_GNU_STACK FLAGS(DEFINED(__riscv_flush_icache) ? 7 : 6);
}

SECTIONS {
    PROVIDE(__executable_start = 0x10000);
    . = 0x10000 + SIZEOF_HEADERS;
    .notes : { KEEP(*(.note.ABI-tag)) *(.note.gnu.build-id) } :code
    .rela.dyn : {
        PROVIDE_HIDDEN(__rela_iplt_start = .);
        *(.rela.iplt)
        PROVIDE_HIDDEN(__rela_iplt_end = .);
    } :code
    /* Constants that hold addresses. In glibc's plain .data.rel.ro, start-up writes to some. */
    .data.rel.ro : {
        *(.data.rel.ro.* EXCLUDE_FILE(*libc.a:*) .data.rel.ro)
    } :code
    __libc_IO_vtables : { *(__libc_IO_vtables) } :code
    __libc_atexit : { KEEP(*(__libc_atexit)) } :code
    __libc_subfreeres : { *(__libc_subfreeres) } :code
    .constructors : ALIGN(8) {
        PROVIDE_HIDDEN(__preinit_array_start = .);
        KEEP(*(.preinit_array))
        PROVIDE_HIDDEN(__preinit_array_end = .);
        PROVIDE_HIDDEN(__init_array_start = .);
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        PROVIDE_HIDDEN(__init_array_end = .);
        PROVIDE_HIDDEN(__fini_array_start = .);
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
        KEEP(*(.fini_array))
        PROVIDE_HIDDEN(__fini_array_end = .);
    } :code
    /* The host maps pages for a rank in runs. So what start-up reads comes first, and large tables last. */
    .rodata : {
        EXCLUDE_FILE(*libc.a:C-ctype.o *libc.a:fpioconst.o) *(.rodata .rodata.* .srodata .srodata.*)
        *(.rodata .rodata.* .srodata .srodata.*)
    } :code
    .text : { *(.text .text.* .iplt __libc_freeres_fn) } :code
    PROVIDE(etext = .);
    PROVIDE(_etext = .);
    .eh_frame_hdr : { *(.eh_frame_hdr) } :code :unwind
    .eh_frame : { KEEP(*(.eh_frame)) } :code
    .gcc_except_table : { *(.gcc_except_table .gcc_except_table.*) } :code

    .stack ALIGN(CONSTANT(MAXPAGESIZE)) (NOLOAD) : {
        __coremesh_stack_limit = .;
        . += DEFINED(__stack_size) ? __stack_size : 8M;
        . = ALIGN(CONSTANT(MAXPAGESIZE));
        __stack_top = .;
    } :stack

    /* Each page that a rank writes costs the host one. So glibc's large variables that few programs
       write come first, and those that all write lie together, with the heap's first blocks. */
    .got : { *(.got.plt .igot.plt .got .igot) } :data
    .data : {
        *libc.a:dl-tunables.o(.data .data.*)
        *libc.a:gconv*.o(.data .data.* .bss)
        *libc.a:*locale*.o(.data .data.* .bss)
        *libc.a:wcsmbsload.o(.data.*)
        *libc.a:*prof*.o(.bss)
        *libc.a:dcigettext.o(.bss)
        *libc.a:loadarchive.o(.bss)
        *libc.a:pthread_keys.o(.bss)
        . = ALIGN(CONSTANT(MAXPAGESIZE));
        EXCLUDE_FILE(*libc.a:* *coremesh.a:*) *(.data .data.*)
        *(.data .data.*)
    } :data
    .tdata : { *(.tdata .tdata.*) } :data :tls
    .tbss : { *(.tbss .tbss.* .tcommon) } :data :tls
    .sdata : {
        __global_pointer$ = . + 0x800;
        *(.sdata .sdata.*)
    } :data
    _edata = .;
    PROVIDE(edata = .);
    __bss_start = .;
    .bss : {
        *(.sbss .sbss.* .scommon)
        EXCLUDE_FILE(*libc.a:* *coremesh.a:*) *(.bss .bss.* COMMON)
        *(.bss .bss.* COMMON)
    } :data
    __libc_freeres_ptrs : { *(__libc_freeres_ptrs) } :data
    _end = .;
    PROVIDE(end = .);
}
