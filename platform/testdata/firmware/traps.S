/* Checks machine mode, and reports through tohost: 0, or the number of the check that failed. */
#if __riscv_xlen == 64
#define STORE sd
#else
#define STORE sw
#endif
#define EXPECT(register, value) addi gp, gp, 1; li t6, value; bne register, t6, fail
#define TRAPS(cause, ...) li s1, -1; 9: __VA_ARGS__; EXPECT(s1, cause); la t6, 9b; bne s2, t6, fail

    .option norvc
    .option norelax
    .globl _start
_start:
    la t0, handler
    csrw mtvec, t0
    csrwi pmpcfg0, 0
    csrwi satp, 0
    TRAPS(2, csrwi stvec, 0)
    TRAPS(2, csrwi mhartid, 0)
    TRAPS(3, ebreak)
    csrsi mstatus, 8
    TRAPS(11, ecall)
    EXPECT(s4, 0x1880)
    csrr t0, mstatus
    slli t0, t0, __riscv_xlen - 16
    srli t0, t0, __riscv_xlen - 16
    EXPECT(t0, 0x88)
    li t0, 0x40000000
    TRAPS(5, lw t1, 4(t0))
    EXPECT(s3, 0x40000004)
    TRAPS(7, sw t1, 0(t0))
    la t0, counter + 2
    TRAPS(4, lr.w t1, (t0))
    TRAPS(6, amoadd.w t1, t1, (t0))

    /* The counter lies below tohost, where the engines do not store by themselves. */
    la t0, counter
    li t1, 2
    amoadd.w t2, t1, (t0)
    EXPECT(t2, 40)
    lw t2, 0(t0)
    EXPECT(t2, 42)

    csrwi minstret, 5
    nop
    csrr t0, minstret
    EXPECT(t0, 6)

    la t0, 1f
    csrw mepc, t0
    csrwi mstatus, 0
    mret
1:  TRAPS(8, ecall)
    TRAPS(2, csrr t0, mscratch)
    TRAPS(2, mret)

    la t0, tohost
    li t1, 'k'
    li t2, 0x01010000
    sw t1, 0(t0)
    sw t2, 4(t0)
    la t1, write_call
    la t2, text
    STORE t2, 16(t1)
    sw t1, 0(t0)
    sw zero, 4(t0)
    la t1, fromhost
1:  lw t2, 0(t1)
    beqz t2, 1b
    li gp, RESULT
fail:
    la t0, tohost
    slli gp, gp, 1
    ori gp, gp, 1
1:  sw gp, 0(t0)
#ifdef WHOLE
    sw zero, 4(t0)
#endif
    j 1b

handler:
    csrr s1, mcause
    csrr s2, mepc
    csrr s3, mtval
    csrr s4, mstatus
    slli s4, s4, __riscv_xlen - 16
    srli s4, s4, __riscv_xlen - 16
    addi t6, s2, 4
    csrw mepc, t6
    mret

    .data
    .balign 8
counter: .dword 40
tohost: .dword 0
fromhost: .dword 0
write_call: .dword 64, 1, 0, 3
text: .ascii "ey\n"
