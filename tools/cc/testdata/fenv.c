/* Under qemu-or1k a program cannot reach FPCSR, so this one is not among those under libc. */
#include <fenv.h>
#include <stdio.h>

static volatile double one = 1, three = 3, zero, huge = 1e300, result;

static void show_flags(void) {
    printf("%d%d%d%d%d ", !!fetestexcept(FE_INVALID), !!fetestexcept(FE_DIVBYZERO),
           !!fetestexcept(FE_OVERFLOW), !!fetestexcept(FE_UNDERFLOW), !!fetestexcept(FE_INEXACT));
    feclearexcept(FE_ALL_EXCEPT);
}

int main(void) {
    const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    for (int i = 0; i < 4; i++) {
        fesetround(modes[i]);
        volatile double third = one / three, negative = -one / three;
        int kept = fegetround() == modes[i];
        fesetenv(FE_DFL_ENV);
        printf("%d %a %a\n", kept, third, negative);
    }
    feclearexcept(FE_ALL_EXCEPT);
    result = zero / zero, show_flags();
    result = one / zero, show_flags();
    result = huge * huge, show_flags();
    result = one / huge / huge, show_flags();

    fenv_t saved;
    feraiseexcept(FE_INVALID);
    feholdexcept(&saved);
    show_flags();
    result = one / zero;
    feupdateenv(&saved);
    show_flags();
}
