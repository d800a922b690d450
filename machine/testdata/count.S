/* Runs 2008 instructions, of which 999 are taken branches and 2001 lie in a region. */
    .option norelax
    .text
    .globl _start
_start:
    lui a1, %hi(name)
    addi a1, a1, %lo(name)
    li t0, 1000
    slti x0, a1, 1
1:  addi t0, t0, -1
    bnez t0, 1b
    slti x0, a1, 2
    li a0, 0
    li a7, 93
    ecall
name:
    .string "loop"
