/* A threaded-code interpreter of a register machine, which runs a random program in a loop. */
#include "../kernel.h"

enum opcode { ADD, SUBTRACT, XOR, MULTIPLY, ROTATE, CONSTANT, LOAD, STORE, SKIP_IF_LESS, REPEAT };
enum { LENGTH = 200, REGISTERS = 16, MEMORY = 1024 };

struct instruction {
    uint8_t opcode, target, left, right;
};

static uint32_t interpret(const struct instruction *program, int rounds) {
    static const void *const handlers[] = {&&add,    &&subtract, &&exclusive, &&multiply,
                                           &&rotate, &&constant, &&load,      &&store,
                                           &&skip,   &&repeat};
    static uint32_t r[REGISTERS], memory[MEMORY];
    const struct instruction *pc = program, *now;
    uint32_t checksum = 0;
#define NEXT goto *handlers[(now = pc++)->opcode]
    NEXT;
add:
    r[now->target] = r[now->left] + r[now->right];
    NEXT;
subtract:
    r[now->target] = r[now->left] - r[now->right];
    NEXT;
exclusive:
    r[now->target] = r[now->left] ^ r[now->right];
    NEXT;
multiply:
    r[now->target] = r[now->left] * (r[now->right] | 1);
    NEXT;
rotate:
    r[now->target] = r[now->left] << (now->right + 1) | r[now->left] >> (31 - now->right);
    NEXT;
constant:
    r[now->target] += now->left * 16 + now->right;
    NEXT;
load:
    r[now->target] ^= memory[r[now->left] % MEMORY];
    NEXT;
store:
    memory[r[now->left] % MEMORY] = r[now->right];
    NEXT;
skip:
    pc += r[now->left] < r[now->right] / 8;
    NEXT;
repeat:
    checksum = mix(checksum, r[rounds % REGISTERS]);
    if (--rounds == 0)
        return checksum;
    pc = program;
    NEXT;
}

int main(int argc, char **argv) {
    struct instruction program[LENGTH + 2] = {[LENGTH].opcode = REPEAT,
                                              [LENGTH + 1].opcode = REPEAT};
    for (int i = 0; i < LENGTH; i++) {
        uint32_t bits = next_random();
        program[i] =
            (struct instruction){(bits >> 12) % REPEAT, bits & 15, bits >> 4 & 15, bits >> 8 & 15};
    }
    return report(interpret(program, scaled(argc, argv, 200000)));
}
