/* Correctly rounded strtod and strtof; the C library's drop digits. An estimate moves a unit at a
   time until the text lies between the exact midpoints on either side of it. */
#include "conversion.h"
#include "decimal.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* No midpoint has more digits, and beyond these exponents everything overflows or vanishes. */
enum { MOST_DIGITS = 800, MOST_POINT = 400, MOST_EXPONENT = 1200, STORAGE = MOST_EXPONENT + 80 };

struct format {
    int fraction_bits, least_exponent;
    uint64_t infinity;
};

static int clamp(int value, int bound) {
    return value > bound ? bound : value < -bound ? -bound : value;
}

/* Takes an exponent that starts with this letter, if there is one. */
static int parse_exponent(const char **text, char letter) {
    if ((**text | 0x20) != letter)
        return 0;
    const char *digits = *text + 1;
    int sign = *digits == '-' ? -1 : 1, value = 0;
    digits += *digits == '-' || *digits == '+';
    for (; is_digit(*digits); *text = ++digits)
        value = clamp(value * 10 + *digits - '0', 100000000);
    return sign * value;
}

/* Takes digits with at most one point. Those past the limit only leave a 1 if they are not all 0.
 */
static struct decimal parse_digits(const char **text, bool hexadecimal, char *storage, int limit) {
    struct decimal number = {.digits = storage};
    for (bool fraction = false;; ++*text) {
        char next = **text;
        if (next == '.' && !fraction) {
            fraction = true;
        } else if (!(hexadecimal ? isxdigit(next) : is_digit(next))) {
            break;
        } else if (next == '0' && number.count == 0) {
            number.point -= fraction;
        } else {
            number.point += !fraction;
            if (number.count < limit || (number.count == limit && next != '0'))
                storage[number.count] = number.count < limit ? next : '1', number.count++;
        }
    }
    while (number.count > 0 && storage[number.count - 1] == '0')
        number.count--;
    return number;
}

static struct decimal exactly(uint64_t mantissa, int exponent, char *storage) {
    struct binary value = {{mantissa, mantissa >> 32}, exponent};
    return __to_decimal(&value, SIGNIFICANT_DIGITS, STORAGE, storage);
}

static struct decimal parse_hexadecimal(const char **text, char *storage) {
    struct decimal nibbles = parse_digits(text, true, storage, 15);
    uint64_t mantissa = 0;
    for (int i = 0; i < nibbles.count; i++)
        mantissa = mantissa << 4 | (is_digit(storage[i]) ? storage[i] & 15 : (storage[i] & 7) + 9);
    int exponent = 4 * (nibbles.point - nibbles.count) + parse_exponent(text, 'p');
    return exactly(mantissa, clamp(exponent, MOST_EXPONENT), storage);
}

/* Is within a few units of the value, and says whether it is the nearest double. */
static double estimate(const struct decimal *number, bool *nearest) {
    int used = number->count < 19 ? number->count : 19, power = number->point - used;
    uint64_t leading = 0;
    for (int i = 0; i < used; i++)
        leading = leading * 10 + (number->digits[i] - '0');
    *nearest = used <= 15 && abs(power) <= 22; /* one operation on two exact numbers */
    double value = leading;
    for (int left = abs(power); left > 0;) {
        double scale = 1;
        for (int i = 0; i < 22 && left > 0; i++, left--)
            scale *= 10;
        value = power < 0 ? value / scale : value * scale;
    }
    return value;
}

/* Says whether the number rounds to something above the value with these bits. */
static bool rounds_above(const struct decimal *number, uint64_t bits, const struct format *format) {
    char storage[STORAGE];
    int biased = bits >> format->fraction_bits, binade = biased ? biased - 1 : 0;
    uint64_t mantissa = bits - ((uint64_t)binade << format->fraction_bits);
    struct decimal midpoint =
        exactly(2 * mantissa + 1, format->least_exponent + binade - 1, storage);
    int order = number->point - midpoint.point;
    if (order == 0)
        order = memcmp(number->digits, midpoint.digits,
                       number->count < midpoint.count ? number->count : midpoint.count);
    if (order == 0)
        order = number->count - midpoint.count;
    return order > 0 || (order == 0 && (bits & 1));
}

static uint64_t refine(const struct decimal *number, uint64_t bits, const struct format *format) {
    while (bits > 0 && !rounds_above(number, bits - 1, format))
        bits--;
    while (bits < format->infinity && rounds_above(number, bits, format))
        bits++;
    if (bits == format->infinity || bits >> format->fraction_bits == 0)
        errno = ERANGE;
    return bits;
}

static double nearest_double(const struct decimal *number) {
    bool nearest;
    union {
        double value;
        uint64_t bits;
    } result = {estimate(number, &nearest)};
    if (!nearest)
        result.bits = refine(number, result.bits, &(struct format){52, -1074, 0x7ffull << 52});
    return result.value;
}

static double nearest_float(const struct decimal *number) {
    bool nearest;
    union {
        float value;
        uint32_t bits;
    } result = {estimate(number, &nearest)};
    result.bits = refine(number, result.bits, &(struct format){23, -149, 0xff << 23});
    return result.value;
}

static bool starts_number(const char *text, bool hexadecimal) {
    text += *text == '.';
    return hexadecimal ? isxdigit(*text) : is_digit(*text);
}

/* Passes over the (characters) that may follow nan. */
static const char *after_payload(const char *text) {
    if (*text != '(')
        return text;
    const char *end = text + 1;
    while (isalnum(*end) || *end == '_')
        end++;
    return *end == ')' ? end + 1 : text;
}

/* Parses a number without its sign. Leaves the text where it is if there is none. */
static double parse_magnitude(const char **text, double (*nearest)(const struct decimal *)) {
    char storage[STORAGE];
    struct decimal number;
    if (**text == '0' && ((*text)[1] | 0x20) == 'x' && starts_number(*text + 2, true)) {
        *text += 2;
        number = parse_hexadecimal(text, storage);
    } else if (starts_number(*text, false)) {
        number = parse_digits(text, false, storage, MOST_DIGITS);
        number.point = clamp(number.point + parse_exponent(text, 'e'), MOST_POINT);
    } else if (strncasecmp(*text, "inf", 3) == 0) {
        *text += strncasecmp(*text, "infinity", 8) == 0 ? 8 : 3;
        return INFINITY;
    } else {
        if (strncasecmp(*text, "nan", 3) == 0)
            *text = after_payload(*text + 3);
        return NAN;
    }
    return number.count ? nearest(&number) : 0;
}

static double parse(const char *text, char **end, double (*nearest)(const struct decimal *)) {
    const char *sign = text;
    while (isspace(*sign))
        sign++;
    const char *start = sign + (*sign == '-' || *sign == '+'), *rest = start;
    double magnitude = parse_magnitude(&rest, nearest);
    if (end)
        *end = (char *)(rest == start ? text : rest);
    return rest == start ? 0 : *sign == '-' ? -magnitude : magnitude;
}

double strtod(const char *text, char **end) {
    return parse(text, end, nearest_double);
}

float strtof(const char *text, char **end) {
    return parse(text, end, nearest_float);
}

#if __LDBL_MANT_DIG__ == __DBL_MANT_DIG__
long double strtold(const char *text, char **end) {
    return strtod(text, end);
}
#endif
