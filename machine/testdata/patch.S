/* A program from another toolchain: one writable, executable segment. It prints, as a byte, the sum of
   what one function returns before and after core 1 patches it, and of a copy of it in data. */
    .option arch, -c, +zifencei
    .option norelax
    .text
    .globl _start
_start:
    call answer
    mv s0, a0
    li a7, 0x4340
    ecall
    beqz a0, 1f
    lw t0, replacement
    sw t0, answer, t1
    fence.i
1:  call answer
    add s0, s0, a0
    call replacement
    add s0, s0, a0
    addi sp, sp, -16
    sw s0, 0(sp)
    li a0, 1
    mv a1, sp
    li a2, 1
    li a7, 64
    ecall
    li a0, 0
    li a7, 93
    ecall
answer:
    li a0, 16
    ret

    .data
replacement:
    li a0, 33
    ret
