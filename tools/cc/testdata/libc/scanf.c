/* Every format against every input, then numbers that must survive a round trip. */
#include "random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH(item, array) for (item = array; item < array + sizeof array / sizeof *array; item++)

static const char *const inputs[] = {
    "",        "  ",     "12",  " -12 34", "+7,8",     "0x1F",  "017",           "089",       "-",
    "abc",     "a-z] b", "1.5", "-.5e3x",  "1e-400",   "1e400", "inf",           "-Infinity", "nan",
    "0x1.8p1", "% 5",    "x=3", "1 2 3",   "\n\tword", ".",     "1234567890123", "3.25e+2,1"};

static void cross_formats(void) {
    static const char *const integers[] = {"%lld%n",  "%lli%n",     "%llx%n",   "%llo%n",  "%llu%n",
                                           "%2lld%n", "%*d,%lld%n", "x=%lld%n", "%%%lld%n"};
    static const char *const reals[] = {"%lf%n", "%3lg%n", "%*f %le%n"};
    static const char *const texts[] = {"%s%n",     "%2s%n",     "%c%n",     " %c%n",
                                        "%[a-c]%n", "%[^ \n]%n", "%[]az-]%n"};
    const char *const *input, *const *format;
    EACH(input, inputs) {
        EACH(format, integers) {
            long long value = -1;
            int used = -1, count = sscanf(*input, *format, &value, &used);
            printf("'%s' %s: %d %lld %d\n", *input, *format, count, value, used);
        }
        EACH(format, reals) {
            double value = -1;
            int used = -1, count = sscanf(*input, *format, &value, &used);
            printf("'%s' %s: %d %a %d\n", *input, *format, count, value, used);
        }
        EACH(format, texts) {
            char value[32] = "";
            int used = -1, count = sscanf(*input, *format, value, &used);
            printf("'%s' %s: %d '%s' %d\n", *input, *format, count, value, used);
        }
    }
}

static void read_numbers(void) {
    for (int i = 0; i < 5000; i++) {
        char text[400], *end;
        double value = (int64_t)random_bits();
        value = ldexp(value, below(4) ? below(120) - 120 : below(2100) - 1150);
        int digits = below(30);
        snprintf(text, sizeof text, below(3) ? "%.*e" : "%.*f", digits, value);
        float single;
        sscanf(text, "%f", &single);
        value = strtod(text, &end);
        printf("%s %a %a %d\n", text, value, single, (int)(end - text));
    }
}

static void parse_edges(void) {
    static const char *const edges[] = {"9007199254740993",
                                        "9007199254740993.00000000000000000000001",
                                        "9007199254740995",
                                        "16777217",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "3.4028235677973366e38",
                                        "7.1e-46",
                                        "1e99999999999",
                                        "0e99999",
                                        "1e",
                                        "1e+",
                                        "0x",
                                        "0x.p1",
                                        "-0",
                                        "0x1.00000000000008p0",
                                        "0x1.000000000000080000001p0",
                                        "0XA.bP-3",
                                        "0x1p-1074",
                                        "0x1p5000",
                                        "infinit",
                                        "+.e1",
                                        "nan()x",
                                        "NAN(a_1)",
                                        "nan(a",
                                        "000.00012e4",
                                        "1.2.3"};
    const char *const *text;
    EACH(text, edges) {
        char *end;
        double value = strtod(*text, &end);
        printf("%s %a %a '%s'\n", *text, value, strtof(*text, NULL), end);
    }
}

int main(void) {
    cross_formats();
    read_numbers();
    parse_edges();
    signed char tiny;
    short small;
    int plain;
    long double wide;
    int count = scanf("%hhd %hd %d %Lf", &tiny, &small, &plain, &wide);
    printf("%d %d %d %d %Lg\n", count, tiny, small, plain, wide);
    while ((count = getchar()) != EOF)
        putchar(count);
    printf("%d\n", scanf("%d", &plain));
    return 0;
}
