// Error classes and their texts. The library's own codes are their classes.
#include "process.h"

#include <stdio.h>
#include <stdlib.h>

#define CLASS(name, text) [name] = {#name, text}
static const struct {
    const char *name, *text;
} classes[MPI_ERR_LASTCODE + 1] = {
    CLASS(MPI_SUCCESS, "No MPI error"),
    CLASS(MPI_ERR_BUFFER, "Invalid buffer pointer"),
    CLASS(MPI_ERR_COUNT, "Invalid count"),
    CLASS(MPI_ERR_TYPE, "Invalid datatype"),
    CLASS(MPI_ERR_TAG, "Invalid tag"),
    CLASS(MPI_ERR_COMM, "Invalid communicator"),
    CLASS(MPI_ERR_RANK, "Invalid rank"),
    CLASS(MPI_ERR_ROOT, "Invalid root"),
    CLASS(MPI_ERR_GROUP, "Invalid group"),
    CLASS(MPI_ERR_OP, "Invalid operation"),
    CLASS(MPI_ERR_TOPOLOGY, "Invalid topology"),
    CLASS(MPI_ERR_DIMS, "Invalid dimension argument"),
    CLASS(MPI_ERR_ARG, "Invalid argument"),
    CLASS(MPI_ERR_UNKNOWN, "Unknown error"),
    CLASS(MPI_ERR_TRUNCATE, "Message truncated"),
    CLASS(MPI_ERR_OTHER, "Other MPI error"),
    CLASS(MPI_ERR_INTERN, "Internal MPI error"),
    CLASS(MPI_ERR_IN_STATUS, "The error code is in the status"),
    CLASS(MPI_ERR_PENDING, "Pending request"),
    CLASS(MPI_ERR_REQUEST, "Invalid request"),
    CLASS(MPI_ERR_CONVERSION, "A value does not fit its receiver's type"),
    CLASS(MPI_ERR_INFO, "Invalid info object"),
    CLASS(MPI_ERR_INFO_KEY, "Invalid info key"),
    CLASS(MPI_ERR_INFO_VALUE, "Invalid info value"),
    CLASS(MPI_ERR_INFO_NOKEY, "No such info key"),
    CLASS(MPI_ERR_NO_MEM, "Out of memory"),
    CLASS(MPI_ERR_NOT_SAME, "Arguments differ between ranks"),
    CLASS(MPI_ERR_UNSUPPORTED_DATAREP, "Unsupported data representation"),
    CLASS(MPI_ERR_WIN, "Invalid window"),
    CLASS(MPI_ERR_BASE, "Invalid base address"),
    CLASS(MPI_ERR_LOCKTYPE, "Invalid lock type"),
    CLASS(MPI_ERR_KEYVAL, "Invalid attribute key"),
    CLASS(MPI_ERR_RMA_SYNC, "Wrong synchronization of one-sided calls"),
    CLASS(MPI_ERR_SIZE, "Invalid size"),
    CLASS(MPI_ERR_DISP, "Invalid displacement"),
    CLASS(MPI_ERR_ASSERT, "Invalid assertion"),
    CLASS(MPI_ERR_RMA_RANGE, "The target memory is not part of the window"),
    CLASS(MPI_ERR_RMA_SHARED, "Memory cannot be shared"),
    CLASS(MPI_ERR_RMA_FLAVOR, "The window has the wrong flavor"),
};

// The codes that the program has added follow MPI_ERR_LASTCODE.
static struct added {
    int class;
    char *text;
} * added;
static int added_count;

static bool is_predefined(int code) {
    return code >= 0 && code <= MPI_ERR_LASTCODE;
}

static struct added *find_added(int code) {
    return code > MPI_ERR_LASTCODE && code - MPI_ERR_LASTCODE <= added_count
               ? &added[code - MPI_ERR_LASTCODE - 1]
               : NULL;
}

static int check_code(int code) {
    REQUIRE(is_predefined(code) || find_added(code), MPI_ERR_ARG, "%d is no error code", code);
    return MPI_SUCCESS;
}

const char *cmpi_error_name(int code) {
    return is_predefined(code) && classes[code].name ? classes[code].name : "error";
}

const int *cmpi_last_error_code(void) {
    static int last;
    last = MPI_ERR_LASTCODE + added_count;
    return &last;
}

int MPI_Error_class(int code, int *class_of_code) {
    ENTER_AT_ANY_STAGE();
    TRY(check_code(code));
    *class_of_code = is_predefined(code) ? code : find_added(code)->class;
    return MPI_SUCCESS;
}

int MPI_Error_string(int code, char *string, int *length) {
    ENTER_AT_ANY_STAGE();
    TRY(check_code(code));
    const char *text = is_predefined(code) ? classes[code].text : find_added(code)->text;
    if (!text)
        text = is_predefined(code) ? "An error that this library never raises" : "";
    *length = snprintf(string, MPI_MAX_ERROR_STRING, "%s", text);
    return MPI_SUCCESS;
}

static int add_code(int class) {
    added = cmpi_resize(added, added_count + 1, sizeof *added);
    added[added_count++] = (struct added){class, NULL};
    return MPI_ERR_LASTCODE + added_count;
}

int MPI_Add_error_class(int *new_class) {
    ENTER();
    *new_class = add_code(MPI_ERR_LASTCODE + added_count + 1);
    return MPI_SUCCESS;
}

int MPI_Add_error_code(int class_of_code, int *code) {
    ENTER();
    TRY(check_code(class_of_code));
    *code = add_code(class_of_code);
    return MPI_SUCCESS;
}

int MPI_Add_error_string(int code, const char *string) {
    ENTER();
    struct added *entry = find_added(code);
    REQUIRE(entry, MPI_ERR_ARG, "%d is not a code that the program has added", code);
    free(entry->text);
    entry->text = cmpi_copy_string(string, MPI_MAX_ERROR_STRING - 1);
    return MPI_SUCCESS;
}
