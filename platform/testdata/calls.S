/* Functions whose instructions are easy to count. Each is called 1000 times from main. */
#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

FUNCTION(leaf) /* 2 */
    nop
    ret
END(leaf)

FUNCTION(tail) /* 2, and leaf */
    nop
    j leaf
END(tail)

FUNCTION(countdown) /* 2 * a0 + 1, in a loop that starts at its entry */
    addi a0, a0, -1
    bnez a0, countdown
    ret
END(countdown)

/* These two call each other, so the outermost call's return address comes up in deeper ones. */
FUNCTION(outer) /* 6, and inner */
    addi sp, sp, -16
    sw ra, 0(sp)
    jal inner
    lw ra, 0(sp)
    addi sp, sp, 16
    ret
END(outer)

FUNCTION(inner) /* 2 for a0 = 0; else 3, and outer */
    beqz a0, 1f
    addi a0, a0, -1
    j outer
1:  ret
END(inner)

FUNCTION(main)
    mv s1, ra
    li s0, 1000
1:  jal tail
    li a0, 5
    jal countdown
    li a0, 2
    jal outer
    addi s0, s0, -1
    bnez s0, 1b
finished:
    jal leaf
    li a0, 9
    jr s1
END(main)
