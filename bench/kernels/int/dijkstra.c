/* Shortest paths in a sparse graph of linked edges, with a binary heap. */
#include "../kernel.h"

enum { VERTICES = 4096, EDGES = 8 * VERTICES };

struct edge {
    const struct edge *next;
    uint16_t to, weight;
};

struct entry {
    uint32_t distance, vertex;
};

static const struct edge *edges_of[VERTICES];
static struct entry heap[EDGES + 2];
static int heap_size;

static void push(struct entry entry) {
    int hole = ++heap_size;
    for (; hole > 1 && heap[hole / 2].distance > entry.distance; hole /= 2)
        heap[hole] = heap[hole / 2];
    heap[hole] = entry;
}

static struct entry pop(void) {
    struct entry least = heap[1], last = heap[heap_size--];
    int hole = 1;
    for (int child; (child = 2 * hole) <= heap_size; hole = child) {
        child += child < heap_size && heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return least;
}

static uint32_t total_distance(uint32_t source) {
    static uint32_t distance[VERTICES];
    uint32_t total = 0;
    memset(distance, 0xff, sizeof distance);
    distance[source] = 0;
    for (push((struct entry){0, source}); heap_size > 0;) {
        struct entry here = pop();
        if (here.distance > distance[here.vertex])
            continue;
        total += here.distance;
        for (const struct edge *edge = edges_of[here.vertex]; edge; edge = edge->next) {
            if (here.distance + edge->weight < distance[edge->to]) {
                distance[edge->to] = here.distance + edge->weight;
                push((struct entry){distance[edge->to], edge->to});
            }
        }
    }
    return total;
}

int main(int argc, char **argv) {
    static struct edge edges[EDGES];
    for (int i = 0; i < EDGES; i++) {
        uint32_t bits = next_random(), from = next_random() % VERTICES;
        edges[i] = (struct edge){edges_of[from], bits % VERTICES, (bits >> 22) + 1};
        edges_of[from] = &edges[i];
    }
    uint32_t checksum = 0;
    for (int round = scaled(argc, argv, 600); round > 0; round--)
        checksum = mix(checksum, total_distance(round % VERTICES));
    return report(checksum);
}
