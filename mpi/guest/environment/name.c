#include "../datatypes/datatype.h"
#include "attribute.h"

#include <string.h>

static int set(int owner, int kind, const char *text) {
    TRY(cmpi_check_owner(owner, kind));
    REQUIRE_POINTER(text);
    cmpi_set_name(owner, cmpi_copy_string(text, MPI_MAX_OBJECT_NAME - 1));
    return MPI_SUCCESS;
}

static const char *default_name(int owner) {
    return owner == MPI_COMM_WORLD          ? "MPI_COMM_WORLD"
           : owner == MPI_COMM_SELF         ? "MPI_COMM_SELF"
           : cmpi_is_predefined_type(owner) ? cmpi_predefined(owner)->name
                                            : "";
}

static int get(int owner, int kind, char *text, int *length) {
    TRY(cmpi_check_owner(owner, kind));
    REQUIRE_POINTER(text);
    REQUIRE_POINTER(length);
    const char *name = cmpi_name_of(owner);
    *length = strlen(strcpy(text, name ? name : default_name(owner)));
    return MPI_SUCCESS;
}

#define NAME_CALLS(Owner, kind)                                                                    \
    int MPI_##Owner##_set_name(int owner, const char *name) {                                      \
        ENTER();                                                                                   \
        return set(owner, kind, name);                                                             \
    }                                                                                              \
    int MPI_##Owner##_get_name(int owner, char *name, int *length) {                               \
        ENTER();                                                                                   \
        return get(owner, kind, name, length);                                                     \
    }

NAME_CALLS(Comm, MPI_COMM_NULL)
NAME_CALLS(Type, MPI_DATATYPE_NULL)
NAME_CALLS(Win, MPI_WIN_NULL)
