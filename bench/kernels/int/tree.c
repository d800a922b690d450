/* Pointer chasing: inserts, finds and removes keys in a treap. */
#include "../kernel.h"

enum { KEYS = 1 << 15 };

struct node {
    struct node *child[2];
    uint32_t key, priority;
};

static struct node *insert(struct node *root, struct node *node) {
    if (!root)
        return node;
    int side = node->key > root->key;
    struct node *child = root->child[side] = insert(root->child[side], node);
    if (child->priority <= root->priority)
        return root;
    root->child[side] = child->child[!side];
    child->child[!side] = root;
    return child;
}

static struct node *join(struct node *low, struct node *high) {
    if (!low || !high)
        return low ? low : high;
    if (low->priority > high->priority) {
        low->child[1] = join(low->child[1], high);
        return low;
    }
    high->child[0] = join(low, high->child[0]);
    return high;
}

int main(int argc, char **argv) {
    static struct node pool[KEYS];
    struct node *root = NULL;
    uint32_t checksum = 0;
    for (int round = scaled(argc, argv, 2000000); round > 0; round--) {
        uint32_t key = next_random() % KEYS, depth = 0;
        struct node **link = &root;
        for (; *link && (*link)->key != key; depth++)
            link = &(*link)->child[key > (*link)->key];
        if (*link) {
            *link = join((*link)->child[0], (*link)->child[1]);
        } else {
            struct node *node = &pool[key * 7919 % KEYS];
            *node = (struct node){.key = key, .priority = next_random()};
            root = insert(root, node);
        }
        checksum = mix(checksum, depth);
    }
    return report(checksum);
}
