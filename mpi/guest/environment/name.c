#include "../datatypes/datatype.h"
#include "attribute.h"

#include <stdlib.h>
#include <string.h>

static struct name {
    struct name *next;
    int owner;
    char *text;
} * names;

static struct name **find_link(int owner) {
    struct name **link = &names;
    while (*link && (*link)->owner != owner)
        link = &(*link)->next;
    return link;
}

void cmpi_delete_name(int owner) {
    struct name **link = find_link(owner), *name = *link;
    if (name) {
        *link = name->next;
        free(name->text);
        free(name);
    }
}

static int set(int owner, int kind, const char *text) {
    TRY(cmpi_check_owner(owner, kind));
    REQUIRE_POINTER(text);
    cmpi_delete_name(owner);
    struct name *name = cmpi_new(1, sizeof *name);
    *name = (struct name){names, owner, cmpi_copy_string(text, MPI_MAX_OBJECT_NAME - 1)};
    names = name;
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
    const struct name *name = *find_link(owner);
    *length = strlen(strcpy(text, name ? name->text : default_name(owner)));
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
