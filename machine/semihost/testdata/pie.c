/* A position-independent program without a C library, which mends its own pointers as glibc's
 * start-up does. */
#include <elf.h>

#define HIDDEN __attribute__((visibility("hidden")))

extern HIDDEN char __ehdr_start[];
extern HIDDEN Elf64_Dyn _DYNAMIC[];
static const char *volatile greeting = "relocated\n";

static void call(long number, long a, long b, long c) {
    register long a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c;
    register long a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

static void relocate(void) {
    long tags[DT_RELASZ + 1];
    for (Elf64_Dyn *entry = _DYNAMIC; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_RELA || entry->d_tag == DT_RELASZ)
            tags[entry->d_tag] = entry->d_un.d_val;
    Elf64_Rela *all = (Elf64_Rela *)(__ehdr_start + tags[DT_RELA]);
    for (int i = 0; i < tags[DT_RELASZ] / sizeof *all; i++)
        if (ELF64_R_TYPE(all[i].r_info) == R_RISCV_RELATIVE)
            *(char **)(__ehdr_start + all[i].r_offset) = __ehdr_start + all[i].r_addend;
}

/* Returns whether the auxiliary vector shows the program where it is. */
static int knows_its_place(long *stack) {
    Elf64_Ehdr *header = (Elf64_Ehdr *)__ehdr_start;
    long *word = stack + stack[0] + 2;
    while (*word++)
        ;
    int right = 0;
    for (; word[0] != AT_NULL; word += 2)
        right += word[0] == AT_PHDR && word[1] == (long)__ehdr_start + header->e_phoff ||
                 word[0] == AT_ENTRY && word[1] == (long)__ehdr_start + header->e_entry;
    return right == 2;
}

HIDDEN void begin(long *stack) {
    enum { WRITE = 64, EXIT = 93 };
    relocate();
    if (stack[0] > 1)
        *(volatile long *)stack[stack[0] + 1] = 1; /* the null pointer after the arguments */
    call(WRITE, 1, (long)greeting, 10);
    call(EXIT, !knows_its_place(stack), 0, 0);
}

__asm__(".globl _start\n_start: mv a0, sp\n j begin");
