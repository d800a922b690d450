/* Starts a global function, on any instruction set. */
    .macro function name
    .globl \name
    .type \name, %function
\name:
    .endm
