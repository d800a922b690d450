#include "attribute.h"

#include "../windows/window.h"

#include <limits.h>
#include <stdlib.h>

struct keyval {
    struct object object;
    int kind;
    bool freed; // though attributes may keep it alive
    struct keyval_callbacks callbacks;
};

struct attribute {
    struct attribute *next;
    int owner;
    struct keyval *keyval;
    struct value value;
};

// By the slots of their owners. The newest is first, which is the order that they are deleted in.
static struct attribute **lists;
static size_t list_count;

static struct attribute **list_of(int owner) {
    static struct attribute *none;
    return cmpi_slot(owner) < list_count ? &lists[cmpi_slot(owner)] : &none;
}

static struct attribute **make_list(int owner) {
    lists = cmpi_extend(lists, &list_count, cmpi_slot(owner), sizeof *lists);
    return list_of(owner);
}

int cmpi_check_owner(int owner, int kind) {
    struct comm *comm;
    struct window *window;
    const struct datatype *type;
    return kind == MPI_COMM_NULL  ? cmpi_find_comm(&comm, owner)
           : kind == MPI_WIN_NULL ? cmpi_find_window(&window, owner)
                                  : cmpi_find_type(&type, owner);
}

static int find_keyval(struct keyval **keyval, int key, int kind) {
    FIND(*keyval, key, MPI_KEYVAL_INVALID);
    REQUIRE((*keyval)->kind == kind, MPI_ERR_KEYVAL, "the key is for another kind of object");
    return MPI_SUCCESS;
}

static void release_keyval(struct keyval *keyval) {
    if (cmpi_release(&keyval->object))
        free(keyval);
}

// Finds the link to an owner's attribute with a key, or with any if that is NULL.
static struct attribute **find_link(int owner, const struct keyval *keyval) {
    struct attribute **link = list_of(owner);
    while (*link && ((*link)->owner != owner || (keyval && (*link)->keyval != keyval)))
        link = &(*link)->next;
    return link;
}

static void insert(struct attribute **link, int owner, struct keyval *keyval, struct value value) {
    struct attribute *attribute = cmpi_new(1, sizeof *attribute);
    *attribute = (struct attribute){*link, owner, keyval, value};
    cmpi_retain(&keyval->object);
    *link = attribute;
}

// A callback may make calls of its own, so the current one is put back after it.
static int resume(const struct process *before, int code) {
    cmpi.call = before->call;
    cmpi.scope = before->scope;
    return code == MPI_SUCCESS ? code
                               : cmpi_fail(code, "an attribute's callback returned %d", code);
}

// Fortran's cores are little-endian, so the pointer serves for an integer of either width.
static void *pointer_of(const struct value *value) {
    return CMPI_FORTRAN && value->is_integer ? (void *)&value->word : value->word;
}

static int call_delete(const struct attribute *attribute) {
    struct keyval_callbacks callbacks = attribute->keyval->callbacks;
    int owner = attribute->owner, key = attribute->keyval->object.handle, code = MPI_SUCCESS;
    if (!CMPI_FORTRAN || callbacks.convention == FROM_C)
        return callbacks.delete(owner, key, pointer_of(&attribute->value), callbacks.extra);
    void *word = attribute->value.word;
    callbacks.fortran_delete(&owner, &key, &word, &callbacks.extra, &code);
    return code;
}

// A callback that hands back what it was given keeps the value's kind, whatever its own language.
static int call_copy(const struct attribute *attribute, struct value *copy, int *wanted) {
    struct keyval_callbacks callbacks = attribute->keyval->callbacks;
    int owner = attribute->owner, key = attribute->keyval->object.handle, code = MPI_SUCCESS;
    copy->is_integer = CMPI_FORTRAN && callbacks.convention != FROM_C;
    void *given = copy->is_integer ? attribute->value.word : pointer_of(&attribute->value);
    void *word = given;
    if (copy->is_integer)
        callbacks.fortran_copy(&owner, &key, &callbacks.extra, &word, &copy->word, wanted, &code);
    else
        code = callbacks.copy(owner, key, callbacks.extra, given, &copy->word, wanted);
    if (CMPI_FORTRAN && callbacks.convention == FROM_NARROW_FORTRAN)
        copy->word = (void *)(intptr_t)(int)(intptr_t)copy->word;
    if (CMPI_FORTRAN && copy->word == given)
        *copy = attribute->value;
    return code;
}

static int delete_one(const struct attribute *attribute) {
    int owner = attribute->owner;
    struct keyval *keyval = attribute->keyval;
    struct process before = cmpi;
    if (keyval->callbacks.delete)
        TRY(resume(&before, call_delete(attribute)));
    struct attribute **link = find_link(owner, keyval), *gone = *link;
    if (gone) {
        *link = gone->next;
        release_keyval(keyval);
        free(gone);
    }
    return MPI_SUCCESS;
}

int cmpi_delete_attributes(int owner) {
    for (const struct attribute *attribute; (attribute = *find_link(owner, NULL));)
        TRY(delete_one(attribute));
    return MPI_SUCCESS;
}

// Copies the oldest first, so that the copies keep their order.
static int copy_list(const struct attribute *attribute, int from, int to) {
    while (attribute && (attribute->owner != from || !attribute->keyval->callbacks.copy))
        attribute = attribute->next;
    if (!attribute)
        return MPI_SUCCESS;
    TRY(copy_list(attribute->next, from, to));
    struct keyval *keyval = attribute->keyval;
    struct process before = cmpi;
    struct value value = {0};
    int wanted = 0;
    TRY(resume(&before, call_copy(attribute, &value, &wanted)));
    if (wanted)
        insert(make_list(to), to, keyval, value);
    return MPI_SUCCESS;
}

int cmpi_copy_attributes(int from, int to) {
    int code = copy_list(*list_of(from), from, to);
    if (code != MPI_SUCCESS)
        cmpi_delete_attributes(to);
    return code;
}

int cmpi_create_keyval(int kind, struct keyval_callbacks callbacks, int *result) {
    REQUIRE_POINTER(result);
    cmpi_finalizers.delete_attributes = cmpi_delete_attributes;
    struct keyval *keyval = cmpi_new(1, sizeof *keyval);
    *keyval = (struct keyval){.kind = kind, .callbacks = callbacks};
    cmpi_register(&keyval->object, MPI_KEYVAL_INVALID);
    *result = keyval->object.handle;
    return MPI_SUCCESS;
}

int cmpi_free_keyval(int kind, int *handle) {
    struct keyval *keyval;
    REQUIRE_POINTER(handle);
    TRY(find_keyval(&keyval, *handle, kind));
    if (!keyval->freed) {
        keyval->freed = true;
        release_keyval(keyval);
    }
    *handle = MPI_KEYVAL_INVALID;
    return MPI_SUCCESS;
}

int cmpi_delete_attribute(int owner, int kind, int key) {
    struct keyval *keyval;
    TRY(cmpi_check_owner(owner, kind));
    TRY(find_keyval(&keyval, key, kind));
    const struct attribute *attribute = *find_link(owner, keyval);
    return attribute ? delete_one(attribute) : MPI_SUCCESS;
}

int cmpi_set_attribute(int owner, int kind, int key, struct value value) {
    struct keyval *keyval;
    TRY(cmpi_check_owner(owner, kind));
    TRY(find_keyval(&keyval, key, kind));
    cmpi_retain(&keyval->object);
    int code = cmpi_delete_attribute(owner, kind, key);
    if (code == MPI_SUCCESS)
        insert(make_list(owner), owner, keyval, value);
    release_keyval(keyval);
    return code;
}

static int free_name(int owner, int key, void *name, void *extra) {
    (void)owner, (void)key, (void)extra;
    free(name);
    return MPI_SUCCESS;
}

// A name is an attribute that is never copied, and outlasts the others for their callbacks' sake.
static struct keyval name_key = {.callbacks.delete = free_name};

void cmpi_set_name(int owner, char *name) {
    make_list(owner);
    struct attribute **link = find_link(owner, &name_key);
    if (*link) {
        free((*link)->value.word);
        (*link)->value.word = name;
    } else {
        insert(link, owner, &name_key, (struct value){name, false});
    }
}

const char *cmpi_name_of(int owner) {
    const struct attribute *attribute = *find_link(owner, &name_key);
    return attribute ? attribute->value.word : NULL;
}

static const int *comm_attribute(int key) {
    static const int tag_limit = INT_MAX, host = MPI_PROC_NULL, io = MPI_ANY_SOURCE, yes = 1;
    switch (key) {
    case MPI_TAG_UB:
        return &tag_limit;
    case MPI_HOST:
        return &host;
    case MPI_IO:
        return &io;
    case MPI_WTIME_IS_GLOBAL:
        return &yes;
    case MPI_UNIVERSE_SIZE:
        return &cmpi.cores;
    case MPI_APPNUM:
        return &cmpi.application;
    }
    return cmpi_last_error_code();
}

static void *integer_of_predefined(int key, void *pointer) {
    if (key == MPI_WIN_BASE)
        return pointer;
    return (void *)(key == MPI_WIN_SIZE ? *(MPI_Aint *)pointer : *(int *)pointer);
}

int cmpi_get_attribute(int owner, int kind, int key, bool as_integer, void **value, int *flag) {
    struct keyval *keyval;
    TRY(cmpi_check_owner(owner, kind));
    REQUIRE_POINTER(value);
    REQUIRE_POINTER(flag);
    *flag = 1;
    if (kind == MPI_COMM_NULL && key >= MPI_TAG_UB && key <= MPI_APPNUM) {
        *value = (int *)comm_attribute(key);
    } else if (kind == MPI_WIN_NULL && key >= MPI_WIN_BASE && key <= MPI_WIN_MODEL) {
        *value = cmpi_window_attribute((struct window *)cmpi.scope, key);
    } else {
        TRY(find_keyval(&keyval, key, kind));
        const struct attribute *attribute = *find_link(owner, keyval);
        if ((*flag = attribute != NULL))
            *value = as_integer ? attribute->value.word : pointer_of(&attribute->value);
        return MPI_SUCCESS;
    }
    if (CMPI_FORTRAN && as_integer)
        *value = integer_of_predefined(key, *value);
    return MPI_SUCCESS;
}
