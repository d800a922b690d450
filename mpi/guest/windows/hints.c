// A window keeps the hints that MPI defines, and reports them. None has an effect.
#include "../environment/info.h"
#include "window.h"

#include <string.h>

static const struct {
    const char *key, *usual;
} known[WINDOW_HINTS] = {
    {"no_locks", "false"},
    {"accumulate_ordering", "rar,raw,war,waw"},
    {"accumulate_ops", "same_op_no_op"},
    {"same_size", "false"},
    {"same_disp_unit", "false"},
    {"alloc_shared_noncontig", "false"},
};

int cmpi_take_hints(struct window_hints *hints, MPI_Info info) {
    for (int i = 0; i < WINDOW_HINTS && info != MPI_INFO_NULL; i++) {
        const char *value;
        TRY(cmpi_find_hint(&value, info, known[i].key));
        if (value && strlen(value) < sizeof hints->values[i]) // no valid one is longer
            strcpy(hints->values[i], value);
    }
    return MPI_SUCCESS;
}

int MPI_Win_set_info(MPI_Win handle, MPI_Info info) {
    ENTER();
    struct window *window;
    TRY(cmpi_find_window(&window, handle));
    return cmpi_take_hints(&window->hints, info);
}

int MPI_Win_get_info(MPI_Win handle, MPI_Info *result) {
    ENTER();
    struct window *window;
    TRY(cmpi_find_window(&window, handle));
    REQUIRE_POINTER(result);
    struct info *info = cmpi_new_info(result);
    for (int i = 0; i < WINDOW_HINTS; i++) {
        const char *value = window->hints.values[i];
        cmpi_add_hint(info, known[i].key, value[0] ? value : known[i].usual);
    }
    return MPI_SUCCESS;
}
