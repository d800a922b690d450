#include "family.h"

enum { CELLS = 9000 };

static void fences(int *cells, MPI_Win win) {
    int *out = ints(CELLS, rank + 5), *in = ints(CELLS, 0);
    MPI_Datatype alternate;
    MPI_Type_vector(100, 1, 2, MPI_INT, &alternate);
    MPI_Type_commit(&alternate);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
    MPI_Put(out, 8000, MPI_INT, next, 1000, 8000, MPI_INT, win);
    MPI_Put(out, 1, alternate, previous, 1, 1, alternate, win);
    MPI_Put(out, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, win);
    MPI_Accumulate(out, 100, MPI_INT, 0, 300, 1, alternate, MPI_SUM, win);
    MPI_Accumulate(out, 50, MPI_INT, size - 1, 600, 50, MPI_INT, MPI_MAX, win);
    MPI_Win_fence(0, win);
    MPI_Get(in, 1, alternate, next, 300, 100, MPI_INT, win);
    MPI_Get(in + 200, 7000, MPI_INT, previous, 900, 7000, MPI_INT, win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    say_ints("cells", cells, CELLS);
    say_ints("got", in, CELLS);
    MPI_Type_free(&alternate);
    free(out);
    free(in);
}

static void neighbors_only(int *cells, MPI_Win win) {
    MPI_Group all, origin, target;
    MPI_Win_get_group(win, &all);
    MPI_Group_incl(all, 1, &previous, &origin);
    MPI_Group_incl(all, 1, &next, &target);
    for (int polls = 0, done = 0; polls < 2; polls++) {
        MPI_Win_post(origin, 0, win);
        MPI_Win_start(target, 0, win);
        MPI_Put(&rank, 1, MPI_INT, next, polls, 1, MPI_INT, win);
        MPI_Win_complete(win);
        if (!polls)
            MPI_Win_wait(win);
        while (polls && !done)
            MPI_Win_test(win, &done);
        say_ints("posted", cells, 3);
    }
    MPI_Group_free(&all);
    MPI_Group_free(&origin);
    MPI_Group_free(&target);
}

// Every rank draws tickets in three ways. Their sums show that none was drawn twice.
static void locks(MPI_Win win) {
    int one = 1, tickets[3], expected, wanted, sums[3];
    MPI_Request requests[2];
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Rget(&tickets[0], 1, MPI_INT, 0, 10, 1, MPI_INT, win, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    wanted = tickets[0] + 1;
    MPI_Rput(&wanted, 1, MPI_INT, 0, 10, 1, MPI_INT, win, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    MPI_Win_unlock(0, win);
    MPI_Barrier(WORLD);
    MPI_Win_lock_all(0, win);
    MPI_Fetch_and_op(&one, &tickets[1], MPI_INT, 0, 11, MPI_SUM, win);
    MPI_Win_flush_local(0, win);
    tickets[2] = -7;
    do {
        expected = tickets[2], wanted = expected + 1;
        MPI_Compare_and_swap(&wanted, &expected, &tickets[2], MPI_INT, 0, 12, win);
        MPI_Win_flush(0, win);
    } while (tickets[2] != expected);
    MPI_Raccumulate(&rank, 1, MPI_INT, next, 13, 1, MPI_INT, MPI_REPLACE, win, &requests[0]);
    MPI_Rget_accumulate(NULL, 0, MPI_INT, &wanted, 1, MPI_INT, next, 13, 1, MPI_INT, MPI_NO_OP, win,
                        &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Win_flush_local_all(win);
    MPI_Win_flush_all(win);
    MPI_Win_sync(win);
    MPI_Win_unlock_all(win);
    MPI_Allreduce(tickets, sums, 3, MPI_INT, MPI_SUM, WORLD);
    say("tickets %d %d %d, read back %d", sums[0], sums[1], sums[2], wanted);
}

static void other_types(void) {
    struct mixture { // with the same offsets on every core
        double real;
        _Alignas(16) long double wide;
        _Alignas(16) struct {
            double value;
            int index;
        } best;
        _Alignas(16) signed char small;
    } * shared, mine = {rank + 0.25, rank * 0.5L, {rank % 3, rank}, -rank}, old;
    MPI_Win win;
    MPI_Win_allocate(sizeof mine, 1, MPI_INFO_NULL, WORLD, &shared, &win);
    *shared = (struct mixture){0};
    MPI_Win_fence(0, win);
#define ACCUMULATE(field, type, op)                                                                \
    MPI_Get_accumulate(&mine.field, 1, type, &old.field, 1, type, 0,                               \
                       offsetof(struct mixture, field), 1, type, op, win)
    ACCUMULATE(real, MPI_DOUBLE, MPI_SUM);
    ACCUMULATE(wide, MPI_LONG_DOUBLE, MPI_SUM);
    ACCUMULATE(best, MPI_DOUBLE_INT, MPI_MAXLOC);
    ACCUMULATE(small, MPI_SIGNED_CHAR, MPI_MIN);
    MPI_Win_fence(0, win);
    say("%g %g %g %d %d", shared->real, (double)shared->wide, shared->best.value,
        shared->best.index, shared->small);
    MPI_Win_free(&win);
}

static void other_flavors(void) {
    int cell = -1, *own, *queried, unit;
    MPI_Aint address, bytes;
    MPI_Win win;
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &win);
    MPI_Win_attach(win, &cell, sizeof cell);
    MPI_Get_address(&cell, &address);
    MPI_Sendrecv_replace(&address, 1, MPI_AINT, previous, 0, next, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Win_fence(0, win);
    MPI_Put(&rank, 1, MPI_INT, next, address, 1, MPI_INT, win);
    MPI_Win_fence(0, win);
    MPI_Win_detach(win, &cell);
    MPI_Win_free(&win);
    MPI_Win_allocate_shared(40, 4, MPI_INFO_NULL, MPI_COMM_SELF, &own, &win);
    MPI_Win_shared_query(win, 0, &bytes, &unit, &queried);
    say("dynamic %d, shared %d %d %d", cell, (int)bytes, unit, own == queried);
    MPI_Win_free(&win);
}

static void handler(MPI_Win *win, int *code, ...) {
    say_error(*win == MPI_WIN_NULL ? "null" : "window", *code);
}

static void properties(int *cells, MPI_Win win) {
    MPI_Errhandler errhandler;
    MPI_Info info;
    MPI_Aint *bytes;
    char name[MPI_MAX_OBJECT_NAME];
    int *base, *unit, *flavor, *value, found, key;
    MPI_Win_get_attr(win, MPI_WIN_BASE, &base, &found);
    MPI_Win_get_attr(win, MPI_WIN_SIZE, &bytes, &found);
    MPI_Win_get_attr(win, MPI_WIN_DISP_UNIT, &unit, &found);
    MPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, &flavor, &found);
    MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, &key, NULL);
    MPI_Win_set_attr(win, key, &next);
    MPI_Win_get_attr(win, key, &value, &found);
    MPI_Win_delete_attr(win, key);
    MPI_Win_free_keyval(&key);
    MPI_Win_set_name(win, "cells");
    MPI_Win_get_name(win, name, &found);
    say("%s %d %d %d %d %d", name, base == cells, (int)*bytes, *unit, *flavor, *value);
    MPI_Info_create(&info);
    MPI_Info_set(info, "accumulate_ordering", "none");
    MPI_Win_set_info(win, info);
    MPI_Info_free(&info);
    MPI_Win_get_info(win, &info);
    for (int i = 0; i < 2; i++) {
        MPI_Info_get(info, i ? "no_locks" : "accumulate_ordering", sizeof name - 1, name, &found);
        say("hint %d %s", found, name);
    }
    MPI_Info_free(&info);
    MPI_Win_create_errhandler(handler, &errhandler);
    MPI_Win_set_errhandler(win, errhandler);
    MPI_Errhandler_free(&errhandler);
    MPI_Win_get_errhandler(win, &errhandler);
    MPI_Errhandler_free(&errhandler);
    MPI_Win_call_errhandler(win, MPI_ERR_OTHER);
    MPI_Put(&rank, 1, MPI_INT, size, 0, 1, MPI_INT, win);
}

void windows(void) {
    int *cells = ints(CELLS, rank);
    MPI_Win win;
    MPI_Win_create(cells, CELLS * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &win);
    fences(cells, win);
    neighbors_only(cells, win);
    locks(win);
    properties(cells, win);
    MPI_Win_free(&win);
    free(cells);
    other_types();
    other_flavors();
}
