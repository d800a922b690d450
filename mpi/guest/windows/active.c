// Epochs in which the target takes part: fences, and post, start, complete and wait.
#include "window.h"

enum { POSTED_TAG, COMPLETED_TAG };

int MPI_Win_fence(int assertions, MPI_Win handle) {
    ENTER();
    struct window *window;
    TRY(cmpi_find_window(&window, handle));
    REQUIRE(!window->all_locked && !window->lock_count && !window->targets && !window->origins,
            MPI_ERR_RMA_SYNC, "another kind of epoch is open");
    window->fenced = !(assertions & MPI_MODE_NOSUCCEED);
    cmpi_flush();
    return cmpi_window_barrier(window);
}

static struct envelope envelope_for(const struct window *window, const struct group *group,
                                    int rank, int tag) {
    return (struct envelope){window->comm->context, cmpi_core_of(group, rank), tag, 0};
}

static void tell_all(struct window *window, const struct group *group, int tag) {
    for (int rank = 0; rank < group->size; rank++)
        cmpi_send_detached(window->comm, cmpi_bytes(NULL, 0),
                           envelope_for(window, group, rank, tag));
}

// Takes a member's signal. With the flag for a poll, tells whether there was one.
static bool hear(struct window *window, const struct group *group, int rank, int tag, int flags) {
    cmpi_blocking[0].data = cmpi_bytes(NULL, 0);
    cmpi_prepare(cmpi_blocking, MPIP_COMMAND_RECEIVE, flags, envelope_for(window, group, rank, tag),
                 cmpi.call);
    cmpi_run(&cmpi_blocking[0].descriptor);
    return cmpi_blocking[0].descriptor.state != MPIP_STATE_MISSED;
}

static int open_epoch(const struct group **epoch, MPI_Group handle) {
    REQUIRE(!*epoch, MPI_ERR_RMA_SYNC, "such an epoch is open already");
    TRY(cmpi_find_group(epoch, handle));
    cmpi_retain(&(*epoch)->object);
    return MPI_SUCCESS;
}

static void close_epoch(const struct group **epoch) {
    cmpi_release_group(*epoch);
    *epoch = NULL;
}

int MPI_Win_post(MPI_Group group, int assertions, MPI_Win handle) {
    ENTER();
    struct window *window;
    TRY(cmpi_find_window(&window, handle));
    TRY(open_epoch(&window->origins, group));
    window->origins_done = 0;
    if (!(assertions & MPI_MODE_NOCHECK))
        tell_all(window, window->origins, POSTED_TAG);
    return MPI_SUCCESS;
}

int MPI_Win_start(MPI_Group group, int assertions, MPI_Win handle) {
    ENTER();
    struct window *window;
    TRY(cmpi_find_window(&window, handle));
    REQUIRE(!window->all_locked && !window->lock_count, MPI_ERR_RMA_SYNC, "the window is locked");
    TRY(open_epoch(&window->targets, group));
    for (int rank = 0; !(assertions & MPI_MODE_NOCHECK) && rank < window->targets->size; rank++)
        hear(window, window->targets, rank, POSTED_TAG, 0);
    return MPI_SUCCESS;
}

int MPI_Win_complete(MPI_Win handle) {
    ENTER();
    struct window *window;
    TRY(cmpi_find_window(&window, handle));
    REQUIRE(window->targets, MPI_ERR_RMA_SYNC, "it follows no MPI_Win_start");
    cmpi_flush();
    tell_all(window, window->targets, COMPLETED_TAG);
    close_epoch(&window->targets);
    return MPI_SUCCESS;
}

static int hear_origins(MPI_Win handle, int flags, int *done) {
    struct window *window;
    TRY(cmpi_find_window(&window, handle));
    REQUIRE(window->origins, MPI_ERR_RMA_SYNC, "it follows no MPI_Win_post");
    while (window->origins_done < window->origins->size &&
           hear(window, window->origins, window->origins_done, COMPLETED_TAG, flags))
        window->origins_done++;
    if ((*done = window->origins_done == window->origins->size))
        close_epoch(&window->origins);
    return MPI_SUCCESS;
}

int MPI_Win_wait(MPI_Win win) {
    ENTER();
    int done;
    return hear_origins(win, 0, &done);
}

int MPI_Win_test(MPI_Win win, int *flag) {
    ENTER();
    REQUIRE_POINTER(flag);
    if (cmpi.collectives)
        cmpi_advance_collectives();
    return hear_origins(win, MPIP_FLAG_IMMEDIATE, flag);
}
