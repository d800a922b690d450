/* Every function of ISO C11 is declared and links, but for threads, wide streams and uchar.h. */
#include <complex.h>
#include <ctype.h>
#include <fenv.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

#define EACH_WIDTH(name) name, name##f, name##l

/* clang-format off */
void *const volatile functions[] = {
    EACH_WIDTH(acos), EACH_WIDTH(asin), EACH_WIDTH(atan), EACH_WIDTH(atan2), EACH_WIDTH(cos),
    EACH_WIDTH(sin), EACH_WIDTH(tan), EACH_WIDTH(acosh), EACH_WIDTH(asinh), EACH_WIDTH(atanh),
    EACH_WIDTH(cosh), EACH_WIDTH(sinh), EACH_WIDTH(tanh), EACH_WIDTH(exp), EACH_WIDTH(exp2),
    EACH_WIDTH(expm1), EACH_WIDTH(frexp), EACH_WIDTH(ilogb), EACH_WIDTH(ldexp), EACH_WIDTH(log),
    EACH_WIDTH(log10), EACH_WIDTH(log1p), EACH_WIDTH(log2), EACH_WIDTH(logb), EACH_WIDTH(modf),
    EACH_WIDTH(scalbn), EACH_WIDTH(scalbln), EACH_WIDTH(cbrt), EACH_WIDTH(fabs), EACH_WIDTH(hypot),
    EACH_WIDTH(pow), EACH_WIDTH(sqrt), EACH_WIDTH(erf), EACH_WIDTH(erfc), EACH_WIDTH(lgamma),
    EACH_WIDTH(tgamma), EACH_WIDTH(ceil), EACH_WIDTH(floor), EACH_WIDTH(nearbyint),
    EACH_WIDTH(rint), EACH_WIDTH(lrint), EACH_WIDTH(llrint), EACH_WIDTH(round), EACH_WIDTH(lround),
    EACH_WIDTH(llround), EACH_WIDTH(trunc), EACH_WIDTH(fmod), EACH_WIDTH(remainder),
    EACH_WIDTH(remquo), EACH_WIDTH(copysign), EACH_WIDTH(nan), EACH_WIDTH(nextafter),
    EACH_WIDTH(nexttoward), EACH_WIDTH(fdim), EACH_WIDTH(fmax), EACH_WIDTH(fmin), EACH_WIDTH(fma),
    EACH_WIDTH(cacos), EACH_WIDTH(casin), EACH_WIDTH(catan), EACH_WIDTH(ccos), EACH_WIDTH(csin),
    EACH_WIDTH(ctan), EACH_WIDTH(cacosh), EACH_WIDTH(casinh), EACH_WIDTH(catanh), EACH_WIDTH(ccosh),
    EACH_WIDTH(csinh), EACH_WIDTH(ctanh), EACH_WIDTH(cexp), EACH_WIDTH(clog), EACH_WIDTH(cabs),
    EACH_WIDTH(cpow), EACH_WIDTH(csqrt), EACH_WIDTH(carg), EACH_WIDTH(cimag), EACH_WIDTH(conj),
    EACH_WIDTH(cproj), EACH_WIDTH(creal), isalnum, isalpha, isblank, iscntrl, isdigit, isgraph,
    islower, isprint, ispunct, isspace, isupper, isxdigit, tolower, toupper, feclearexcept,
    fegetexceptflag, feraiseexcept, fesetexceptflag, fetestexcept, fegetround, fesetround, fegetenv,
    feholdexcept, fesetenv, feupdateenv, imaxabs, imaxdiv, strtoimax, strtoumax, wcstoimax,
    wcstoumax, setlocale, localeconv, longjmp, signal, raise, remove, rename, tmpfile, tmpnam,
    fclose, fflush, fopen, freopen, setbuf, setvbuf, fprintf, fscanf, printf, scanf, snprintf,
    sprintf, sscanf, vfprintf, vfscanf, vprintf, vscanf, vsnprintf, vsprintf, vsscanf, fgetc, fgets,
    fputc, fputs, getc, getchar, putc, putchar, puts, ungetc, fread, fwrite, fgetpos, fseek,
    fsetpos, ftell, rewind, clearerr, feof, ferror, perror, atof, atoi, atol, atoll, strtod, strtof,
    strtold, strtol, strtoll, strtoul, strtoull, rand, srand, aligned_alloc, calloc, free, malloc,
    realloc, abort, atexit, at_quick_exit, exit, _Exit, getenv, quick_exit, system, bsearch, qsort,
    abs, labs, llabs, div, ldiv, lldiv, mblen, mbtowc, wctomb, mbstowcs, wcstombs, memcpy, memmove,
    strcpy, strncpy, strcat, strncat, memcmp, strcmp, strcoll, strncmp, strxfrm, memchr, strchr,
    strcspn, strpbrk, strrchr, strspn, strstr, strtok, memset, strerror, strlen, clock, difftime,
    mktime, time, timespec_get, asctime, ctime, gmtime, localtime, strftime, wcstol, wcstoll,
    wcstoul, wcstoull, wcscpy, wcsncpy, wmemcpy, wmemmove, wcscat, wcsncat, wcscmp, wcscoll,
    wcsncmp, wcsxfrm, wmemcmp, wcschr, wcscspn, wcspbrk, wcsrchr, wcsspn, wcsstr, wcstok, wmemchr,
    wcslen, wmemset, btowc, wctob, mbsinit, mbrlen, mbrtowc, wcrtomb, mbsrtowcs, wcsrtombs,
    iswalnum, iswalpha, iswblank, iswcntrl, iswdigit, iswgraph, iswlower, iswprint, iswpunct,
    iswspace, iswupper, iswxdigit, iswctype, wctype, towlower, towupper, towctrans, wctrans
};
/* clang-format on */

static void first(void) {
    puts("first"), fflush(stdout);
}
static void second(void) {
    puts("second");
}

int main(void) {
    printf("%d %d %d\n", functions[0] != NULL, (int)towupper(L'a'), (int)towlower(L'Q'));
    at_quick_exit(first);
    at_quick_exit(second);
    quick_exit(5);
}
