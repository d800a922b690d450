/* Gravity among a few dozen bodies: products, square roots and divisions. */
#include "../kernel.h"

#include <math.h>

enum { BODIES = 32 };

static struct { double position[3], velocity[3], mass; } bodies[BODIES];

static void advance(double step) {
    for (int i = 0; i < BODIES; i++) {
        for (int j = i + 1; j < BODIES; j++) {
            double apart[3], square = 1; /* softened, which keeps the motion from being chaotic */
            for (int axis = 0; axis < 3; axis++) {
                apart[axis] = bodies[i].position[axis] - bodies[j].position[axis];
                square += apart[axis] * apart[axis];
            }
            double pull = step / (square * sqrt(square));
            for (int axis = 0; axis < 3; axis++) {
                bodies[i].velocity[axis] -= apart[axis] * bodies[j].mass * pull;
                bodies[j].velocity[axis] += apart[axis] * bodies[i].mass * pull;
            }
        }
    }
    for (int i = 0; i < BODIES; i++)
        for (int axis = 0; axis < 3; axis++)
            bodies[i].position[axis] += step * bodies[i].velocity[axis];
}

int main(int argc, char **argv) {
    for (int i = 0; i < BODIES; i++) {
        bodies[i].mass = next_fraction();
        for (int axis = 0; axis < 3; axis++)
            bodies[i].position[axis] = 4 * next_fraction();
    }
    for (int round = scaled(argc, argv, 10000); round > 0; round--)
        advance(1e-4);
    double energy = 0;
    for (int i = 0; i < BODIES; i++)
        for (int axis = 0; axis < 3; axis++)
            energy += bodies[i].mass * bodies[i].velocity[axis] * bodies[i].velocity[axis] / 2;
    return report_real(energy);
}
