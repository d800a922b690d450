/* Random conversions with random flags, widths and precisions. */
#define _GNU_SOURCE
#include "random.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *random_format(const char *length, const char *conversions) {
    static char format[32];
    char *end = stpcpy(format, "%");
    for (const char *flag = "-+ #0"; *flag; flag++)
        if (below(4) == 0)
            *end++ = *flag;
    if (below(2))
        end += sprintf(end, "%d", below(30) + 1);
    if (below(3))
        end += sprintf(end, ".%d", below(20) ? below(20) : below(1200));
    sprintf(end, "%s%c|\n", length, conversions[below(strlen(conversions))]);
    printf("%.*s ", (int)strlen(format) - 1, format);
    return format;
}

static double random_double(void) {
    static const double edges[] = {0,       -0.0,    0.5,      1.5,       2.5, 0.95,    1e-5,
                                   1e-4,    1e15,    1e22,     1e23,      9.5, NAN,     5e-324,
                                   DBL_MAX, DBL_MIN, INFINITY, -INFINITY, 0.1, 99999.96};
    uint64_t bits = random_bits();
    double any;
    memcpy(&any, &bits, sizeof any);
    switch (below(4)) {
    case 0:
        return ONE_OF(edges);
    case 1:
        return isnan(any) ? 1 : any;
    case 2:
        return (int16_t)bits / 128.0; /* often a tie */
    default:
        return ldexp((int64_t)bits, -below(90));
    }
}

static void print_one(void) {
    static const char *const lengths[] = {"", "h", "hh"}, *const texts[] = {"", "a", "some words"};
    long long integer = (long long)random_bits() >> below(64);
    double real = random_double();
    const char *text = ONE_OF(texts);
    int written;
    switch (below(8)) {
    case 0:
        written = printf(random_format(ONE_OF(lengths), "diouxX"), (int)integer);
        break;
    case 1:
        written = printf(random_format("ll", "diouxX"), integer);
        break;
    case 2:
        written = printf(random_format("", "s"), text);
        break;
    case 3:
        written = printf(random_format("L", "efgEFG"), (long double)real);
        break;
    default:
        written = printf(random_format("", "aefgAEFG"), real);
    }
    printf("%d\n", written);
}

int main(void) {
    for (int i = 0; i < 20000; i++)
        print_one();

    char small[8], *grown;
    int count;
    const char *volatile nothing = NULL;
    for (volatile size_t size = 0; size <= sizeof small; size++) {
        strcpy(small, "unused");
        count = snprintf(small, size, "%d-%s", 123, "abcdef");
        printf("%d %s\n", count, small);
    }
    count = asprintf(&grown, "%*d|%-*d|%*d|%.*f|%.*f", 5, 1, 5, 2, -5, 3, 2, 1.005, -1, 1.0);
    printf("%d %s\n", count, grown);
    printf("%p %p %s %c%5c %% %ls%n\n", NULL, (void *)0x1234, nothing, 'a', 'b', L"wide", &count);
    printf("%d %zu %td %jd %" PRId32 " %" PRIx64 "\n", count, sizeof(int), small - (small + 3),
           INTMAX_MIN, INT32_MIN, UINT64_MAX);
#if __LDBL_MAX_EXP__ > __DBL_MAX_EXP__
    printf("%Le %.30Lg\n", 0x1p16000L, 0x1.8p-16000L);
#else /* long double is double, which cannot hold them */
    puts("3.019469e+4816 4.96776033291825235709209273625e-4817");
#endif
    printf("%Le %.30Lg\n", 0x1p1000L, 0x1.8p-1000L);
    errno = ENOENT;
    printf("%m\n");
    return 0;
}
