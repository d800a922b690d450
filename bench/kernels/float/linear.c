/* Solves dense linear systems by elimination with pivoting: fused multiply-adds. */
#include "../kernel.h"

#include <math.h>

enum { ORDER = 120 };

static double rows[ORDER][ORDER + 1];

static void eliminate(void) {
    for (int k = 0; k < ORDER; k++) {
        int pivot = k;
        for (int i = k + 1; i < ORDER; i++)
            if (fabs(rows[i][k]) > fabs(rows[pivot][k]))
                pivot = i;
        for (int j = k; j <= ORDER; j++) {
            double held = rows[k][j];
            rows[k][j] = rows[pivot][j];
            rows[pivot][j] = held;
        }
        for (int i = k + 1; i < ORDER; i++) {
            double factor = rows[i][k] / rows[k][k];
            for (int j = k + 1; j <= ORDER; j++)
                rows[i][j] -= factor * rows[k][j];
        }
    }
}

static double norm_of_solution(void) {
    double x[ORDER], square = 0;
    for (int i = ORDER - 1; i >= 0; i--) {
        double rest = rows[i][ORDER];
        for (int j = i + 1; j < ORDER; j++)
            rest -= rows[i][j] * x[j];
        x[i] = rest / rows[i][i];
        square += x[i] * x[i];
    }
    return sqrt(square);
}

int main(int argc, char **argv) {
    double checksum = 0;
    for (int round = scaled(argc, argv, 90); round > 0; round--) {
        for (int i = 0; i < ORDER; i++)
            for (int j = 0; j <= ORDER; j++)
                rows[i][j] = next_fraction() - 0.5;
        eliminate();
        checksum += norm_of_solution();
    }
    return report_real(checksum);
}
