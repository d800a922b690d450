#include "window.h"

#include "../collectives/collective.h"
#include "../environment/attribute.h"

#include <stdlib.h>

int cmpi_find_window(struct window **window, MPI_Win handle) {
    FIND(*window, handle, MPI_WIN_NULL);
    cmpi.scope = &(*window)->scope;
    return MPI_SUCCESS;
}

void *cmpi_window_attribute(struct window *window, int key) {
    static const int separate = MPI_WIN_SEPARATE, unified = MPI_WIN_UNIFIED;
    switch (key) {
    case MPI_WIN_BASE:
        return window->base;
    case MPI_WIN_SIZE:
        return &window->size;
    case MPI_WIN_DISP_UNIT:
        return &window->unit;
    case MPI_WIN_CREATE_FLAVOR:
        return &window->flavor;
    }
    return (int *)(window->flavor == MPI_WIN_FLAVOR_SHARED ? &unified : &separate);
}

struct mpip_descriptor *cmpi_window_command(const struct window *window, int command, int flags,
                                            int rank, int tag) {
    struct mpip_descriptor *descriptor = &cmpi_blocking[0].descriptor;
    cmpi_begin(descriptor, command, flags, cmpi.call);
    cmpi_address(descriptor, cmpi_envelope(window->comm, rank, tag));
    return descriptor;
}

void cmpi_flush(void) {
    cmpi_begin(&cmpi_blocking[0].descriptor, MPIP_COMMAND_FLUSH, 0, cmpi.call);
    cmpi_run(&cmpi_blocking[0].descriptor);
}

int cmpi_window_barrier(struct window *window) {
    struct collective *c = cmpi_draft(window->comm, BLOCKING);
    cmpi_plan_barrier(c);
    return cmpi_launch(c);
}

static bool owns_memory(int flavor) {
    return flavor == MPI_WIN_FLAVOR_ALLOCATE || flavor == MPI_WIN_FLAVOR_SHARED;
}

// Base points to the window's address, which is set if the flavor owns its memory.
static int create(int flavor, void **base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm handle,
                  MPI_Win *result, sharer *share) {
    struct comm *comm;
    uint32_t context;
    TRY(cmpi_find_intracomm(&comm, handle));
    REQUIRE(size >= 0, MPI_ERR_SIZE, "the size is negative: %ld", size);
    REQUIRE(unit > 0, MPI_ERR_DISP, "the displacement unit is %d", unit);
    REQUIRE_POINTER(base);
    REQUIRE_POINTER(result);
    REQUIRE(owns_memory(flavor) || *base || size == 0, MPI_ERR_ARG, "the base is NULL");
    struct window_hints hints = {0};
    TRY(cmpi_take_hints(&hints, info));
    TRY(cmpi_agree_on_context(comm, &context));
    struct segment *segments = NULL;
    if (share && comm->peer_count > 1) {
        TRY(share(comm, size, unit, &segments));
        *base = cmpi_segment_base(&segments[comm->rank]);
    } else if (owns_memory(flavor)) {
        *base = cmpi_resize(NULL, size, 1);
    }
    struct window *window = cmpi_new(1, sizeof *window);
    *window = (struct window){.base = *base,
                              .size = size,
                              .unit = unit,
                              .flavor = flavor,
                              .hints = hints,
                              .segments = segments};
    window->comm = cmpi_new_comm(comm, context, comm->local, comm->local, comm->local);
    cmpi_register(&window->scope.object, MPI_WIN_NULL);
    *result = window->scope.object.handle;

    struct mpip_descriptor *open =
        cmpi_window_command(window, MPIP_COMMAND_OPEN_WINDOW, 0, comm->rank, unit);
    mpip_set_address(&open->address, *base);
    mpip_set(&open->size, flavor == MPI_WIN_FLAVOR_DYNAMIC ? UINT32_MAX : (uint32_t)size);
    mpip_run(open);
    return cmpi_window_barrier(window);
}

int MPI_Win_create(void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win *win) {
    ENTER();
    return create(MPI_WIN_FLAVOR_CREATE, &base, size, unit, info, comm, win, NULL);
}

int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base,
                     MPI_Win *win) {
    ENTER();
    return create(MPI_WIN_FLAVOR_ALLOCATE, base, size, unit, info, comm, win, NULL);
}

int MPI_Win_allocate_shared(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base,
                            MPI_Win *win) {
    ENTER();
    return create(MPI_WIN_FLAVOR_SHARED, base, size, unit, info, comm, win, cmpi_share_segments);
}

int MPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win *win) {
    ENTER();
    return create(MPI_WIN_FLAVOR_DYNAMIC, &(void *){MPI_BOTTOM}, 0, 1, info, comm, win, NULL);
}

int MPI_Win_shared_query(MPI_Win handle, int rank, MPI_Aint *size, int *unit, void *base) {
    ENTER();
    struct window *window;
    TRY(cmpi_find_window(&window, handle));
    REQUIRE(window->flavor == MPI_WIN_FLAVOR_SHARED, MPI_ERR_RMA_FLAVOR,
            "the window is not shared");
    TRY(cmpi_check_destination(window->comm, rank, 0));
    REQUIRE_POINTER(size);
    REQUIRE_POINTER(unit);
    REQUIRE_POINTER(base);
    if (window->segments) {
        const struct segment *segment = cmpi_find_segment(window, rank);
        *size = segment->size;
        *unit = segment->unit;
        *(void **)base = cmpi_segment_base(segment);
        return MPI_SUCCESS;
    }
    *size = window->size;
    *unit = window->unit;
    *(void **)base = window->base;
    return MPI_SUCCESS;
}

// A dynamic window spans all of RAM, so there is nothing to attach.
static int check_dynamic(MPI_Win handle) {
    struct window *window;
    TRY(cmpi_find_window(&window, handle));
    REQUIRE(window->flavor == MPI_WIN_FLAVOR_DYNAMIC, MPI_ERR_RMA_FLAVOR,
            "the window is not dynamic");
    return MPI_SUCCESS;
}

int MPI_Win_attach(MPI_Win win, void *base, MPI_Aint size) {
    ENTER();
    (void)base, (void)size;
    return check_dynamic(win);
}

int MPI_Win_detach(MPI_Win win, const void *base) {
    ENTER();
    (void)base;
    return check_dynamic(win);
}

int MPI_Win_get_group(MPI_Win handle, MPI_Group *group) {
    ENTER();
    struct window *window;
    TRY(cmpi_find_window(&window, handle));
    *group = cmpi_group_handle(window->comm->local);
    return MPI_SUCCESS;
}

int MPI_Win_free(MPI_Win *handle) {
    ENTER();
    struct window *window;
    REQUIRE_POINTER(handle);
    TRY(cmpi_find_window(&window, *handle));
    REQUIRE(!window->all_locked && !window->lock_count && !window->targets && !window->origins,
            MPI_ERR_RMA_SYNC, "an epoch of the window is still open");
    TRY(cmpi_delete_attributes(*handle));
    cmpi_flush();
    TRY(cmpi_window_barrier(window));
    mpip_run(cmpi_window_command(window, MPIP_COMMAND_CLOSE_WINDOW, 0, window->comm->rank, 0));
    if (window->segments && window->comm->rank == 0)
        cmpi_ask(CMPI_NOTE_FREE, window->segments[0].address);
    cmpi_drop_errhandler(&window->scope);
    cmpi_release_comm(window->comm);
    cmpi_release(&window->scope.object);
    if (window->segments)
        free(window->segments);
    else if (owns_memory(window->flavor))
        free(window->base);
    free(window->locks);
    free(window);
    *handle = MPI_WIN_NULL;
    return MPI_SUCCESS;
}
