#include "errhandler.h"

#include "../communicators/comm.h"
#include "attribute.h"

#include <stdlib.h>

struct errhandler {
    struct object object;
    MPI_Comm_errhandler_function *function;
    int kind; // of the objects that it serves
};

const struct errhandler cmpi_errors_return = {.object = {MPI_ERRORS_RETURN, 0}};
// A chip runs one job, so this ends as much as MPI_ERRORS_ARE_FATAL does.
static const struct errhandler errors_abort = {.object = {MPI_ERRORS_ABORT, 0}};

static int code_from_handler;

int cmpi_handled_code(int code) {
    bool handled =
        code != MPI_SUCCESS && cmpi.scope->errhandler && cmpi.scope->errhandler->function;
    return handled ? code_from_handler : code;
}

bool cmpi_handle_error(int code) {
    const struct scope *scope = cmpi.scope ? cmpi.scope : &cmpi_world.scope;
    if (!scope->errhandler || scope->errhandler == &errors_abort)
        return false;
    if (scope->errhandler->function) {
        int handle = scope->object.handle;
        struct call call = cmpi.call; // which may go on, after the handler's own calls
        scope->errhandler->function(&handle, &code);
        cmpi.call = call;
        cmpi.scope = scope;
        code_from_handler = code;
    }
    return true;
}

static void release(const struct errhandler *errhandler) {
    if (errhandler && cmpi_release(&errhandler->object))
        free((struct errhandler *)errhandler);
}

static void assign(struct scope *scope, const struct errhandler *errhandler) {
    if (errhandler)
        cmpi_retain(&errhandler->object);
    release(scope->errhandler);
    scope->errhandler = errhandler;
}

void cmpi_inherit_errhandler(struct scope *child, const struct scope *parent) {
    assign(child, parent->errhandler);
}

void cmpi_drop_errhandler(struct scope *scope) {
    assign(scope, NULL);
}

static int find(const struct errhandler **errhandler, MPI_Errhandler handle) {
    if (handle == MPI_ERRORS_ARE_FATAL)
        *errhandler = NULL;
    else if (handle == MPI_ERRORS_RETURN || handle == MPI_ERRORS_ABORT)
        *errhandler = handle == MPI_ERRORS_RETURN ? &cmpi_errors_return : &errors_abort;
    else
        FIND(*errhandler, handle, MPI_ERRHANDLER_NULL);
    return MPI_SUCCESS;
}

int cmpi_create_errhandler(int kind, MPI_Comm_errhandler_function *function,
                           MPI_Errhandler *result) {
    REQUIRE_POINTER(function);
    REQUIRE_POINTER(result);
    struct errhandler *errhandler = cmpi_new(1, sizeof *errhandler);
    *errhandler = (struct errhandler){.function = function, .kind = kind};
    cmpi_register(&errhandler->object, MPI_ERRHANDLER_NULL);
    *result = errhandler->object.handle;
    return MPI_SUCCESS;
}

int cmpi_set_errhandler(MPI_Errhandler handle) {
    struct scope *scope = (struct scope *)cmpi.scope;
    int kind = cmpi_kind(scope->object.handle);
    const struct errhandler *errhandler;
    TRY(find(&errhandler, handle));
    REQUIRE(!errhandler || !errhandler->function || errhandler->kind == kind, MPI_ERR_ARG,
            "the error handler was made for another kind of object");
    assign(scope, errhandler);
    return MPI_SUCCESS;
}

int cmpi_get_errhandler(MPI_Errhandler *result) {
    const struct scope *scope = cmpi.scope;
    REQUIRE_POINTER(result);
    *result = MPI_ERRORS_ARE_FATAL;
    if (scope->errhandler) {
        cmpi_retain(&scope->errhandler->object);
        *result = scope->errhandler->object.handle;
    }
    return MPI_SUCCESS;
}

int cmpi_call_errhandler(int code) {
    cmpi_fail(code, "the program raised error code %d", code);
    return MPI_SUCCESS;
}

int MPI_Comm_create_errhandler(MPI_Comm_errhandler_function *function, MPI_Errhandler *result) {
    ENTER();
    return cmpi_create_errhandler(MPI_COMM_NULL, function, result);
}

int MPI_Win_create_errhandler(MPI_Win_errhandler_function *function, MPI_Errhandler *result) {
    ENTER();
    return cmpi_create_errhandler(MPI_WIN_NULL, function, result);
}

int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler errhandler) {
    ENTER();
    TRY(cmpi_check_owner(comm, MPI_COMM_NULL));
    return cmpi_set_errhandler(errhandler);
}

int MPI_Win_set_errhandler(MPI_Win win, MPI_Errhandler errhandler) {
    ENTER();
    TRY(cmpi_check_owner(win, MPI_WIN_NULL));
    return cmpi_set_errhandler(errhandler);
}

int MPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler *result) {
    ENTER();
    TRY(cmpi_check_owner(comm, MPI_COMM_NULL));
    return cmpi_get_errhandler(result);
}

int MPI_Win_get_errhandler(MPI_Win win, MPI_Errhandler *result) {
    ENTER();
    TRY(cmpi_check_owner(win, MPI_WIN_NULL));
    return cmpi_get_errhandler(result);
}

int MPI_Comm_call_errhandler(MPI_Comm comm, int code) {
    ENTER();
    TRY(cmpi_check_owner(comm, MPI_COMM_NULL));
    return cmpi_call_errhandler(code);
}

int MPI_Win_call_errhandler(MPI_Win win, int code) {
    ENTER();
    TRY(cmpi_check_owner(win, MPI_WIN_NULL));
    return cmpi_call_errhandler(code);
}

int MPI_Errhandler_free(MPI_Errhandler *handle) {
    ENTER();
    const struct errhandler *errhandler;
    REQUIRE_POINTER(handle);
    TRY(find(&errhandler, *handle));
    release(errhandler);
    *handle = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}
