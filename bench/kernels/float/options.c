/* libm at work: prices options by formula and by Monte Carlo. */
#include "../kernel.h"

#include <math.h>

static double normal_below(double x) {
    return erfc(-x / M_SQRT2) / 2;
}

static double normal_sample(void) {
    double radius = sqrt(-2 * log(next_fraction()));
    return radius * cos(2 * M_PI * next_fraction());
}

int main(int argc, char **argv) {
    const double rate = 0.03, strike = 100;
    double checksum = 0;
    for (int round = scaled(argc, argv, 400000); round > 0; round--) {
        double spot = 60 + 80 * next_fraction(), years = 0.1 + 2 * next_fraction();
        double spread = (0.1 + atan(next_fraction()) / 2) * sqrt(years);
        double discount = pow(1 + rate, -years);
        double d = log(spot / (strike * discount)) / spread + spread / 2;
        double formula = spot * normal_below(d) - strike * discount * normal_below(d - spread);
        double outcome = spot * exp(spread * (normal_sample() - spread / 2));
        checksum += fabs(formula - fmax(outcome - strike * discount, 0));
    }
    return report_real(checksum);
}
