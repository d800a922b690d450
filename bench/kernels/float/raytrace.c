/* Single precision: traces rays among mirrored spheres. */
#include "../kernel.h"

#include <math.h>

enum { SPHERES = 12, SIDE = 128, BOUNCES = 3 };

struct vector {
    float x, y, z;
};

static struct sphere {
    struct vector centre;
    float radius;
} spheres[SPHERES];

static float dot(struct vector a, struct vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static struct vector along(struct vector from, struct vector direction, float distance) {
    return (struct vector){from.x + direction.x * distance, from.y + direction.y * distance,
                           from.z + direction.z * distance};
}

static struct vector unit(struct vector v) {
    return along((struct vector){0}, v, 1 / sqrtf(dot(v, v)));
}

static float trace(struct vector origin, struct vector direction, int bounces) {
    const struct sphere *hit = NULL;
    float nearest = 1e9f;
    for (const struct sphere *sphere = spheres; sphere < spheres + SPHERES; sphere++) {
        struct vector offset = along(sphere->centre, origin, -1);
        float middle = dot(offset, direction);
        float square = middle * middle - dot(offset, offset) + sphere->radius * sphere->radius;
        float distance = square > 0 ? middle - sqrtf(square) : 0;
        if (distance > 1e-2f && distance < nearest)
            nearest = distance, hit = sphere;
    }
    if (!hit || bounces == 0)
        return 0.5f + 0.4f * direction.y;
    struct vector point = along(origin, direction, nearest);
    struct vector normal = unit(along(point, hit->centre, -1));
    struct vector mirrored = along(direction, normal, -2 * dot(direction, normal));
    return 0.4f * fabsf(normal.y) + 0.6f * trace(point, mirrored, bounces - 1);
}

int main(int argc, char **argv) {
    double checksum = 0;
    for (int round = scaled(argc, argv, 10); round > 0; round--) {
        for (int i = 0; i < SPHERES; i++)
            spheres[i] =
                (struct sphere){{i % 4 * 2 - 3, i / 4 * 2 - 2, 6 + 3 * next_fraction()}, 1};
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                struct vector ray = unit((struct vector){x - SIDE / 2, y - SIDE / 2, SIDE});
                checksum += (int)(255 * trace((struct vector){0}, ray, BOUNCES));
            }
        }
    }
    return report_real(checksum);
}
