/* A switch-based bytecode interpreter, which counts the steps of Collatz sequences. */
#include "../kernel.h"

enum opcode { PUSH, LOAD, STORE, ADD, MULTIPLY, AND, SHIFT, LESS, JUMP, JUMP_IF_ZERO, RETURN };
enum variable { START, VALUE, STEPS };

static uint32_t interpret(const uint8_t *code, uint32_t *variables) {
    uint32_t stack[16], *top = stack;
    for (const uint8_t *pc = code;;) {
        switch ((enum opcode) * pc++) {
        case PUSH:
            *++top = *pc++;
            break;
        case LOAD:
            *++top = variables[*pc++];
            break;
        case STORE:
            variables[*pc++] = *top--;
            break;
        case ADD:
            top--, top[0] += top[1];
            break;
        case MULTIPLY:
            top--, top[0] *= top[1];
            break;
        case AND:
            top--, top[0] &= top[1];
            break;
        case SHIFT:
            top--, top[0] >>= top[1];
            break;
        case LESS:
            top--, top[0] = top[0] < top[1];
            break;
        case JUMP:
            pc = code + *pc;
            break;
        case JUMP_IF_ZERO:
            pc = *top-- ? pc + 1 : code + *pc;
            break;
        case RETURN:
            return *top;
        }
    }
}

int main(int argc, char **argv) {
    enum { LOOP = 4, EVEN = 37, DONE = 46 };
    // clang-format off
    static const uint8_t collatz[] = {
        LOAD, START, STORE, VALUE,
        /* LOOP */ PUSH, 1, LOAD, VALUE, LESS, JUMP_IF_ZERO, DONE,
        LOAD, STEPS, PUSH, 1, ADD, STORE, STEPS,
        LOAD, VALUE, LOAD, VALUE, PUSH, 1, AND, JUMP_IF_ZERO, EVEN,
        PUSH, 3, MULTIPLY, PUSH, 1, ADD, STORE, VALUE, JUMP, LOOP,
        /* EVEN */ PUSH, 1, SHIFT, STORE, VALUE, JUMP, LOOP, RETURN, RETURN,
        /* DONE */ LOAD, STEPS, RETURN};
    // clang-format on
    uint32_t checksum = 0;
    for (int round = scaled(argc, argv, 40000); round > 0; round--)
        checksum =
            mix(checksum, interpret(collatz, (uint32_t[]){[START] = round % 100000 + 1, 0, 0}));
    return report(checksum);
}
