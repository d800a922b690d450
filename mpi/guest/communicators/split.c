// Splitting. Only the first member holds a record of every other, and only during the call;
// the rest get their group as its runs.
#include "../collectives/collective.h"

#include <stdlib.h>

#define INTS(T) (sizeof(T) / sizeof(int))

struct ballot {
    int color, key, rank;
};

struct placement {
    int context, size, run_count;
    struct run first_run;
};

// What the first member works out. The arrays are by rank, but for the runs.
struct outcome {
    struct placement *placements;
    struct run *runs; // of the groups that have several
    int *counts, *displacements;
};

static int compare_ballots(const void *left, const void *right) {
    const struct ballot *a = left, *b = right;
    return a->color != b->color ? (a->color < b->color ? -1 : 1)
           : a->key != b->key   ? (a->key < b->key ? -1 : 1)
                                : a->rank - b->rank;
}

static int extra_ints(const struct placement *placement) {
    return placement->run_count > 1 ? placement->run_count * INTS(struct run) : 0;
}

static struct outcome decide(const struct group *all, struct ballot *ballots) {
    struct outcome outcome = {cmpi_new(all->size, sizeof(struct placement)),
                              cmpi_new(all->size, sizeof(struct run)),
                              cmpi_new(all->size, sizeof(int)), cmpi_new(all->size, sizeof(int))};
    uint32_t context = cmpi_fresh_context();
    qsort(ballots, all->size, sizeof *ballots, compare_ballots);
    for (int first = 0, end = 0; first < all->size; first = end) {
        struct group draft = {0};
        for (; end < all->size && ballots[end].color == ballots[first].color; end++)
            cmpi_append_core(&draft, cmpi_core_of(all, ballots[end].rank));
        struct placement placement = {context, draft.size, draft.run_count, draft.runs[0]};
        for (int i = 0; i < draft.run_count; i++)
            outcome.runs[first + i] = draft.runs[i];
        for (int i = first; i < end && ballots[i].color != MPI_UNDEFINED; i++) {
            outcome.placements[ballots[i].rank] = placement;
            outcome.counts[ballots[i].rank] = extra_ints(&placement);
            outcome.displacements[ballots[i].rank] = first * INTS(struct run);
        }
        free(draft.runs);
    }
    return outcome;
}

static int collect_ballots(struct comm *comm, struct ballot mine, struct outcome *outcome) {
    struct ballot *ballots = mine.rank == 0 ? cmpi_new(comm->all->size, sizeof mine) : NULL;
    struct collective *c = cmpi_draft(comm, BLOCKING);
    c->send = cmpi_regular(cmpi_ints(&mine, INTS(mine)));
    c->receive = cmpi_regular(cmpi_ints(ballots, INTS(mine)));
    cmpi_plan_gather(c, 0);
    int code = cmpi_launch(c);
    if (ballots)
        *outcome = decide(comm->all, ballots);
    free(ballots);
    return code;
}

static int announce(struct comm *comm, const struct outcome *outcome, struct group *draft,
                    uint32_t *context) {
    struct placement mine;
    struct collective *c = cmpi_draft(comm, BLOCKING);
    c->send = cmpi_regular(cmpi_ints(outcome->placements, INTS(mine)));
    c->receive = cmpi_regular(cmpi_ints(&mine, INTS(mine)));
    cmpi_plan_scatter(c, 0);
    TRY(cmpi_launch(c));

    *context = mine.context;
    *draft = (struct group){.size = mine.size, .run_count = mine.run_count};
    draft->runs = cmpi_new(GREATER(mine.run_count, 1), sizeof *draft->runs);
    draft->runs[0] = mine.first_run;
    c = cmpi_draft(comm, BLOCKING);
    c->send = (struct layout){.data = cmpi_ints(outcome->runs, 0),
                              .varies = true,
                              .counts = outcome->counts,
                              .displacements = outcome->displacements};
    c->receive = cmpi_regular(cmpi_ints(draft->runs, extra_ints(&mine)));
    cmpi_plan_scatter(c, 0);
    return cmpi_launch(c);
}

int cmpi_split_members(struct comm *comm, int color, int key, const struct group **group,
                       uint32_t *context) {
    struct outcome outcome = {0};
    struct group draft = {0};
    int code = collect_ballots(comm, (struct ballot){color, key, comm->all->rank}, &outcome);
    if (code == MPI_SUCCESS)
        code = announce(comm, &outcome, &draft, context);
    *group = cmpi_seal_group(&draft);
    free(outcome.placements);
    free(outcome.runs);
    free(outcome.counts);
    free(outcome.displacements);
    return code;
}
