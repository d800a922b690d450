// Info objects. No hint changes what the library does.
#include "info.h"

#include "attribute.h"

#include <coremesh_format.h>
#include <stdlib.h>
#include <string.h>

struct info {
    struct object object;
    int count;
    struct hint {
        char *key, *value;
    } * hints;
};

static int find(const struct info **info, MPI_Info handle) {
    static const struct info environment;
    if (handle == MPI_INFO_ENV)
        *info = &environment;
    else
        FIND(*info, handle, MPI_INFO_NULL);
    return MPI_SUCCESS;
}

// Finds a hint, or NULL if there is none with the key.
static int find_hint(struct hint **hint, MPI_Info handle, const char *key) {
    const struct info *info;
    TRY(find(&info, handle));
    REQUIRE(key && key[0] && strlen(key) <= MPI_MAX_INFO_KEY, MPI_ERR_INFO_KEY,
            "the key is empty or too long");
    *hint = NULL;
    for (int i = 0; i < info->count; i++)
        if (strcmp(info->hints[i].key, key) == 0)
            *hint = &info->hints[i];
    return MPI_SUCCESS;
}

int cmpi_find_hint(const char **value, MPI_Info handle, const char *key) {
    struct hint *hint;
    TRY(find_hint(&hint, handle, key));
    *value = hint ? hint->value : NULL;
    return MPI_SUCCESS;
}

struct info *cmpi_new_info(MPI_Info *handle) {
    struct info *info = cmpi_new(1, sizeof *info);
    cmpi_register(&info->object, MPI_INFO_NULL);
    *handle = info->object.handle;
    return info;
}

void cmpi_add_hint(struct info *info, const char *key, const char *value) {
    info->hints = cmpi_resize(info->hints, info->count + 1, sizeof *info->hints);
    info->hints[info->count++] = (struct hint){cmpi_copy_string(key, MPI_MAX_INFO_KEY),
                                               cmpi_copy_string(value, MPI_MAX_INFO_VAL)};
}

static void drop(struct info *info, struct hint *hint) {
    free(hint->key);
    free(hint->value);
    memmove(hint, hint + 1, (info->hints + --info->count - hint) * sizeof *hint);
}

int MPI_Info_create(MPI_Info *result) {
    ENTER_AT_ANY_STAGE();
    REQUIRE_POINTER(result);
    cmpi_new_info(result);
    return MPI_SUCCESS;
}

int MPI_Info_set(MPI_Info handle, const char *key, const char *value) {
    ENTER_AT_ANY_STAGE();
    struct info *info;
    struct hint *hint;
    FIND(info, handle, MPI_INFO_NULL);
    TRY(find_hint(&hint, handle, key));
    REQUIRE(value && strlen(value) <= MPI_MAX_INFO_VAL, MPI_ERR_INFO_VALUE,
            "the value is too long");
    if (hint) {
        free(hint->value);
        hint->value = cmpi_copy_string(value, MPI_MAX_INFO_VAL);
    } else {
        cmpi_add_hint(info, key, value);
    }
    return MPI_SUCCESS;
}

int MPI_Info_delete(MPI_Info handle, const char *key) {
    ENTER_AT_ANY_STAGE();
    struct info *info;
    struct hint *hint;
    FIND(info, handle, MPI_INFO_NULL);
    TRY(find_hint(&hint, handle, key));
    REQUIRE(hint, MPI_ERR_INFO_NOKEY, "there is no key `%s`", key);
    drop(info, hint);
    return MPI_SUCCESS;
}

int MPI_Info_get(MPI_Info handle, const char *key, int length, char *value, int *flag) {
    ENTER_AT_ANY_STAGE();
    struct hint *hint;
    TRY(find_hint(&hint, handle, key));
    REQUIRE(length >= 0, MPI_ERR_ARG, "the length is negative: %d", length);
    if ((*flag = hint != NULL))
        __coremesh_format(value, (size_t)length + 1, "%s", hint->value);
    return MPI_SUCCESS;
}

int MPI_Info_get_string(MPI_Info handle, const char *key, int *room, char *value, int *flag) {
    ENTER_AT_ANY_STAGE();
    struct hint *hint;
    TRY(find_hint(&hint, handle, key));
    REQUIRE_POINTER(room);
    REQUIRE_POINTER(flag);
    REQUIRE(*room >= 0, MPI_ERR_ARG, "the length is negative: %d", *room);
    *flag = hint != NULL;
    if (hint && *room > 0)
        __coremesh_format(value, *room, "%s", hint->value);
    if (hint)
        *room = strlen(hint->value) + 1;
    return MPI_SUCCESS;
}

int MPI_Info_get_valuelen(MPI_Info handle, const char *key, int *length, int *flag) {
    ENTER_AT_ANY_STAGE();
    struct hint *hint;
    TRY(find_hint(&hint, handle, key));
    if ((*flag = hint != NULL))
        *length = strlen(hint->value);
    return MPI_SUCCESS;
}

int MPI_Info_get_nkeys(MPI_Info handle, int *count) {
    ENTER_AT_ANY_STAGE();
    const struct info *info;
    TRY(find(&info, handle));
    *count = info->count;
    return MPI_SUCCESS;
}

int MPI_Info_get_nthkey(MPI_Info handle, int n, char *key) {
    ENTER_AT_ANY_STAGE();
    const struct info *info;
    TRY(find(&info, handle));
    REQUIRE(n >= 0 && n < info->count, MPI_ERR_ARG, "there is no key number %d", n);
    strcpy(key, info->hints[n].key);
    return MPI_SUCCESS;
}

int MPI_Info_dup(MPI_Info handle, MPI_Info *result) {
    ENTER_AT_ANY_STAGE();
    const struct info *info;
    TRY(find(&info, handle));
    struct info *copy = cmpi_new_info(result);
    for (int i = 0; i < info->count; i++)
        cmpi_add_hint(copy, info->hints[i].key, info->hints[i].value);
    return MPI_SUCCESS;
}

int MPI_Info_free(MPI_Info *handle) {
    ENTER_AT_ANY_STAGE();
    struct info *info;
    FIND(info, *handle, MPI_INFO_NULL);
    while (info->count > 0)
        drop(info, &info->hints[info->count - 1]);
    cmpi_release(&info->object);
    free(info->hints);
    free(info);
    *handle = MPI_INFO_NULL;
    return MPI_SUCCESS;
}

// A communicator reports the hints that it uses, which are none.
int MPI_Comm_get_info(MPI_Comm comm, MPI_Info *result) {
    ENTER();
    TRY(cmpi_check_owner(comm, MPI_COMM_NULL));
    REQUIRE_POINTER(result);
    cmpi_new_info(result);
    return MPI_SUCCESS;
}

int MPI_Comm_set_info(MPI_Comm comm, MPI_Info info) {
    ENTER();
    (void)info;
    return cmpi_check_owner(comm, MPI_COMM_NULL);
}
