/* Random command lines, through each kind of getopt. */
#include "random.h"

#include <getopt.h>
#include <stdio.h>

static int flag;

static const struct option known[] = {{"size", required_argument, NULL, 's'},
                                      {"silent", no_argument, &flag, 9},
                                      {"log", optional_argument, NULL, 'l'},
                                      {"logo", no_argument, NULL, 'L'},
                                      {NULL, 0, NULL, 0}};

static void parse(int count, char **words) {
    static const char *const letters[] = {"vn:o::", ":vn:o::", "+vn:", "-vn:"};
    const char *chosen = ONE_OF(letters);
    int kind = below(3), option, index;
    printf("%s %d:", chosen, kind);
    optind = 0;
    do {
        index = flag = -1;
        option = kind == 0   ? getopt(count, words, chosen)
                 : kind == 1 ? getopt_long(count, words, chosen, known, &index)
                             : getopt_long_only(count, words, chosen, known, &index);
        int complained = option == '?' || option == ':';
        printf(" (%d %s %d %d %d %d)", option, optarg ? optarg : "", optind, index, flag,
               complained ? optopt : 0);
    } while (option != -1);
    for (int i = 1; i < count; i++)
        printf(" %s", words[i]);
    putchar('\n');
}

int main(void) {
    static char *const choices[] = {"-v",    "-vv",     "-n",       "-n5",   "-vn",   "-o",
                                    "-ox",   "-x",      "-vxv",     "-",     "--",    "one",
                                    "two",   "--size",  "--size=3", "--si",  "--sil", "--silent=1",
                                    "--log", "--log=a", "--what",   "-size", "-logo"};
    printf("%d %d\n", optind, opterr);
    opterr = 0;
    for (int round = 0; round < 5000; round++) {
        char *words[9] = {"name"};
        int count = 1 + below(8);
        for (int i = 1; i < count; i++)
            words[i] = ONE_OF(choices);
        parse(count, words);
    }
    return 0;
}
