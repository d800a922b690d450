/* Breaks a rule of the library. The argument's first letter says which. */
#include <worksteal.h>

static void nothing(long begin, long end, void *context) {
    (void)begin, (void)end, (void)context;
}

static void nest(long begin, long end, void *context) {
    worksteal_for(begin, end, nothing, context);
}

int main(int argc, char **argv) {
    char rule = argv[argc - 1][0];
    if (rule == 'n')
        worksteal_for(0, 9, nest, NULL);
    else if (rule == 'i')
        worksteal_product(0, 9, &(struct worksteal_operation){.words = 1}, NULL);
    else if (rule == 'd')
        worksteal_for(0, 9 + worksteal_core(), nothing, NULL);
    else if (worksteal_core() != 2)
        worksteal_for(0, 9, nothing, NULL);
}
