/* A radix-2 fast Fourier transform. */
#include "../kernel.h"

#include <math.h>

enum { POINTS = 1 << 12 };

struct complex {
    double re, im;
};

static struct complex roots[POINTS / 2];

static void transform(struct complex *x) {
    for (int i = 1, reversed = 0; i < POINTS; i++) {
        int bit = POINTS / 2;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
        if (i < reversed) {
            struct complex held = x[i];
            x[i] = x[reversed];
            x[reversed] = held;
        }
    }
    for (int half = 1, stride = POINTS / 2; half < POINTS; half *= 2, stride /= 2) {
        for (int start = 0; start < POINTS; start += 2 * half) {
            for (int k = 0; k < half; k++) {
                struct complex w = roots[k * stride], *even = &x[start + k], *odd = even + half;
                double re = w.re * odd->re - w.im * odd->im, im = w.re * odd->im + w.im * odd->re;
                *odd = (struct complex){even->re - re, even->im - im};
                *even = (struct complex){even->re + re, even->im + im};
            }
        }
    }
}

int main(int argc, char **argv) {
    static struct complex signal[POINTS];
    double checksum = 0;
    for (int k = 0; k < POINTS / 2; k++)
        roots[k] = (struct complex){cos(2 * M_PI * k / POINTS), -sin(2 * M_PI * k / POINTS)};
    for (int round = scaled(argc, argv, 500); round > 0; round--) {
        for (int i = 0; i < POINTS; i++)
            signal[i] = (struct complex){next_fraction() - 0.5, 0};
        transform(signal);
        checksum += signal[round % POINTS].re + signal[round * 7 % POINTS].im;
    }
    return report_real(checksum);
}
