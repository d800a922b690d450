/* Calls through pointers: evaluates a random expression tree whose nodes carry their methods. */
#include "../kernel.h"

struct node;
typedef uint32_t method(const struct node *node, const uint32_t *variables);

struct node {
    method *evaluate;
    const struct node *left, *right;
    uint32_t value;
};

#define EVALUATE(child) (node->child->evaluate(node->child, variables))
#define METHOD(name, expression)                                                                   \
    static uint32_t name(const struct node *node, const uint32_t *variables) {                     \
        (void)variables;                                                                           \
        return expression;                                                                         \
    }

METHOD(constant, node->value)
METHOD(variable, variables[node->value % 8])
METHOD(sum, EVALUATE(left) + EVALUATE(right))
METHOD(difference, EVALUATE(left) - EVALUATE(right))
METHOD(product, (EVALUATE(left) | 1) * EVALUATE(right))
METHOD(shift, EVALUATE(left) ^ EVALUATE(right) >> 3)
METHOD(choice, variables[node->value % 8] & 16 ? EVALUATE(left) : EVALUATE(right))

static struct node *grow(int depth) {
    static method *const operators[] = {sum, difference, product, shift, choice};
    struct node *node = malloc(sizeof *node);
    *node = (struct node){.value = next_random()};
    if (depth == 0) {
        node->evaluate = next_random() % 3 ? variable : constant;
        return node;
    }
    node->evaluate = operators[next_random() % 5];
    node->left = grow(depth - 1);
    node->right = grow(depth > 2 ? depth - 1 - next_random() % 2 : 0);
    return node;
}

int main(int argc, char **argv) {
    const struct node *root = grow(11);
    uint32_t checksum = 0, variables[8] = {0};
    for (int round = scaled(argc, argv, 40000); round > 0; round--) {
        variables[round % 8] = next_random();
        checksum = mix(checksum, root->evaluate(root, variables));
    }
    return report(checksum);
}
