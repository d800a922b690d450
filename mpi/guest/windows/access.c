// Put, get and accumulate, as MPIP's accesses.
#include "../collectives/collective.h"
#include "../datatypes/storage.h"
#include "window.h"

#include <stdlib.h>
#include <string.h>

// Data at a target, as the user names it.
struct place {
    int rank;
    MPI_Aint displacement;
    int count;
    MPI_Datatype type;
};

// Runs of bytes of one size, evenly spaced at the target, which one descriptor can name.
struct runs {
    char *packed;
    uintptr_t first, last, stride;
    size_t each, total;
};

struct access {
    struct cursor cursor; // over the operand; over the result, for a get
    char *result;         // for an accumulate's old values, or NULL
    struct window *window;
    struct place place;
    struct data target;
    struct runs gathered;
    int command, operation;
    int storage; // the target's
};

// Starts the runs that have been gathered.
static void issue(struct access *access) {
    struct runs *runs = &access->gathered;
    if (runs->total == 0)
        return;
    struct mpip_descriptor *descriptor =
        cmpi_window_command(access->window, access->command, 0, access->place.rank, 0);
    mpip_set(&descriptor->size, runs->total);
    mpip_set(&descriptor->run, runs->each);
    mpip_set_address(&descriptor->address, runs->packed);
    mpip_set_long(&descriptor->displacement, (uintptr_t)access->place.displacement);
    mpip_set_long(&descriptor->offset, (intptr_t)runs->first);
    mpip_set_long(&descriptor->stride, (intptr_t)runs->stride);
    mpip_set_address(&descriptor->result, access->result);
    if (access->result)
        access->result += runs->total;
    if (access->command == MPIP_COMMAND_ACCUMULATE) {
        descriptor->operation = access->operation;
        descriptor->element = cmpi_element_in(access->target.type->uniform, access->storage);
    }
    cmpi_run(descriptor);
    runs->total = 0;
}

static void gather_run(struct access *access, char *packed, uintptr_t offset, size_t size) {
    struct runs *runs = &access->gathered;
    for (size_t done = 0, part; done < size; done += part, offset += part) {
        part = LESSER(size - done, MPIP_MAX_ACCESS);
        if (runs->total == runs->each)
            runs->stride = offset - runs->last;
        if (part != runs->each || offset - runs->last != runs->stride ||
            runs->total + part > MPIP_MAX_ACCESS)
            issue(access);
        if (runs->total == 0)
            *runs = (struct runs){.packed = packed + done, .first = offset, .each = part};
        runs->last = offset;
        runs->total += part;
    }
}

static void gather(struct cursor *cursor, uintptr_t offset, size_t size, size_t count,
                   MPI_Aint stride) {
    for (char *packed = cursor->packed; count > 0; count--, packed += size, offset += stride)
        gather_run((struct access *)cursor, packed, offset, size);
}

static void issue_all(struct access *access, int command, char *packed, size_t size) {
    access->command = command;
    access->cursor = (struct cursor){gather, packed, size};
    if (cmpi_chip_is_mixed()) {
        const struct datatype *layout = cmpi_layout_in(access->target.type, access->storage);
        struct data bytes = cmpi_data(NULL, access->target.count, layout);
        cmpi_walk(&access->cursor, &bytes);
        cmpi_release_type(layout);
    } else {
        cmpi_walk(&access->cursor, &access->target);
    }
    issue(access);
}

static bool device_combines(const struct operation *operation, const struct datatype *type) {
    return type->element <= MPIP_ELEMENT_UINT64 ||
           (type->element < MPIP_ELEMENT_COUNT && operation->class != LOGICAL);
}

// MPIP has no arithmetic for some types. Their accumulates exclude each other with a lock.
static void accumulate_here(struct access *access, const struct operation *operation,
                            const char *operand, size_t size) {
    struct window *window = access->window;
    char *values = cmpi_resize(NULL, size, 1), *result = access->result;
    access->result = NULL;
    cmpi_run(
        cmpi_window_command(window, MPIP_COMMAND_LOCK, 0, access->place.rank, ACCUMULATE_LOCK));
    issue_all(access, MPIP_COMMAND_GET, values, size);
    cmpi_flush();
    if (result)
        memcpy(result, values, size);
    if (operation->code == MPIP_OPERATION_REPLACE)
        memcpy(values, operand, size);
    else if (operation->code != MPIP_OPERATION_KEEP)
        cmpi_combine_in(access->storage, operation, access->target.type, operand, values, size);
    issue_all(access, MPIP_COMMAND_PUT, values, size);
    cmpi_run(
        cmpi_window_command(window, MPIP_COMMAND_UNLOCK, 0, access->place.rank, ACCUMULATE_LOCK));
    free(values);
}

// A window holds data as its own core stores it, so on a mixed chip the origin converts.

static bool is_direct(const struct data *data) {
    return !cmpi_chip_is_mixed() && cmpi_is_contiguous(data);
}

static size_t size_at_target(const struct access *access, const struct data *data) {
    return cmpi_chip_is_mixed() ? data->count * cmpi_size_in(data->type, access->storage)
                                : data->size;
}

static char *packed_form(const struct data *data, size_t size) {
    return !data ? NULL : is_direct(data) ? cmpi_start(data) : cmpi_resize(NULL, size, 1);
}

static int load_operand(const struct access *access, char *packed, const struct data *operand) {
    if (cmpi_chip_is_mixed())
        return cmpi_encode(packed, access->storage, operand);
    cmpi_pack(packed, operand);
    return MPI_SUCCESS;
}

// MPIP takes an operand at once, but brings a result only by the next flush.
static int store_result(const struct access *access, const struct data *result, char *packed,
                        size_t size) {
    if (!result || is_direct(result))
        return MPI_SUCCESS;
    cmpi_flush();
    int code = cmpi_chip_is_mixed() ? cmpi_decode(result, packed, access->storage, size)
                                    : cmpi_unpack(result, packed, size);
    free(packed);
    return code;
}

static int perform(struct access *access, const struct data *operand, const struct data *result,
                   const struct operation *operation) {
    size_t size = size_at_target(access, operand ? operand : &access->target);
    char *out = packed_form(operand, size);
    bool staged = operand && !is_direct(operand);
    int code = staged ? load_operand(access, out, operand) : MPI_SUCCESS;
    if (code != MPI_SUCCESS) {
        free(out);
        return code;
    }
    char *in = packed_form(result, size);
    access->result = operation ? in : NULL;
    if (!operation) {
        issue_all(access, operand ? MPIP_COMMAND_PUT : MPIP_COMMAND_GET, operand ? out : in, size);
    } else if (size > 0 && !device_combines(operation, access->target.type->uniform)) {
        accumulate_here(access, operation, out, size);
    } else {
        access->operation = operation->code;
        issue_all(access, MPIP_COMMAND_ACCUMULATE, out, size);
    }
    if (staged)
        free(out);
    return store_result(access, result, in, size);
}

static int storage_of(int core) {
    struct mpip_descriptor *question = &cmpi_blocking[0].descriptor;
    cmpi_begin_note(question, CMPI_NOTE_STORAGE, NULL, 0);
    mpip_set(&question->core, core);
    mpip_run(question);
    return mpip_get(question->rank);
}

static int open_access(struct access *access, struct place place, MPI_Win win) {
    *access = (struct access){.place = place, .storage = OWN_STORAGE};
    TRY(cmpi_find_window(&access->window, win));
    TRY(cmpi_check_shape(&access->target, place.count, place.type));
    if (place.rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    TRY(cmpi_check_rank(access->window->comm, place.rank, MPI_ERR_RANK, "target"));
    REQUIRE(place.displacement >= 0 || access->window->flavor == MPI_WIN_FLAVOR_DYNAMIC,
            MPI_ERR_DISP, "the displacement is negative: %ld", place.displacement);
    if (cmpi_chip_is_mixed())
        access->storage = storage_of(cmpi_peer_core(access->window->comm, place.rank));
    return cmpi_enter_target(access->window, place.rank);
}

static int check_fit(const struct data *from, const struct data *to) {
    bool typed = from->type->signature && to->type->signature;
    int class = from->size > to->size ? MPI_ERR_TRUNCATE
                : typed && from->type->signature != to->type->signature &&
                        !cmpi_signature_fits(from->type->signature, to->type, from->size)
                    ? MPI_ERR_TYPE
                    : MPI_SUCCESS;
    REQUIRE(class == MPI_SUCCESS, class, "it moves %lu of %s to a place for %lu of %s",
            (unsigned long)from->count, from->type->name, (unsigned long)to->count, to->type->name);
    return MPI_SUCCESS;
}

// An operand or a result that is not needed is NULL. A put or a get has no operation.
static int one_sided(const struct buffer *operand, const struct buffer *result, struct place place,
                     const MPI_Op *op, MPI_Win win, MPI_Request *request) {
    struct access access;
    struct data out, in;
    const struct operation *operation = NULL;
    TRY(open_access(&access, place, win));
    REQUIRE_POINTER(request);
    if (op)
        TRY(cmpi_find_accumulation(&operation, *op, access.target.type));
    if (op && *op == MPI_NO_OP)
        operand = NULL;
    if (place.rank != MPI_PROC_NULL) {
        if (operand) {
            TRY(cmpi_check_data(&out, operand->address, operand->count, operand->type));
            TRY(check_fit(&out, &access.target));
        }
        if (result) {
            TRY(cmpi_check_data(&in, result->address, result->count, result->type));
            TRY(check_fit(&access.target, &in));
        }
        TRY(perform(&access, operand ? &out : NULL, result ? &in : NULL, operation));
    }
    if (request != BLOCKING) {
        if (result)
            cmpi_flush();
        cmpi_complete_request(cmpi_new_local_request(ACCESS, access.window->comm, request));
    }
    return MPI_SUCCESS;
}

#define TARGET int rank, MPI_Aint displacement, int count, MPI_Datatype type
#define PLACE ((struct place){rank, displacement, count, type})

TWIN_CALLS(MPI_Put, MPI_Rput, (REGULAR_SEND, TARGET, MPI_Win win),
           one_sided(&REGULAR_BUFFER(send), NULL, PLACE, NULL, win, request))

TWIN_CALLS(MPI_Get, MPI_Rget, (REGULAR_RECEIVE, TARGET, MPI_Win win),
           one_sided(NULL, &REGULAR_BUFFER(receive), PLACE, NULL, win, request))

TWIN_CALLS(MPI_Accumulate, MPI_Raccumulate, (REGULAR_SEND, TARGET, MPI_Op op, MPI_Win win),
           one_sided(&REGULAR_BUFFER(send), NULL, PLACE, &op, win, request))

TWIN_CALLS(MPI_Get_accumulate, MPI_Rget_accumulate,
           (REGULAR_SEND, REGULAR_RECEIVE, TARGET, MPI_Op op, MPI_Win win),
           one_sided(&REGULAR_BUFFER(send), &REGULAR_BUFFER(receive), PLACE, &op, win, request))

int MPI_Fetch_and_op(const void *send, void *receive, MPI_Datatype type, int rank,
                     MPI_Aint displacement, MPI_Op op, MPI_Win win) {
    ENTER();
    const int count = 1, send_count = 1, receive_count = 1;
    const MPI_Datatype send_type = type, receive_type = type;
    return one_sided(&REGULAR_BUFFER(send), &REGULAR_BUFFER(receive), PLACE, &op, win, BLOCKING);
}

int MPI_Compare_and_swap(const void *value, const void *expected, void *result, MPI_Datatype type,
                         int rank, MPI_Aint displacement, MPI_Win win) {
    ENTER();
    struct access access;
    TRY(open_access(&access, (struct place){rank, displacement, 1, type}, win));
    REQUIRE(cmpi_is_predefined_type(type) && access.target.type->element <= MPIP_ELEMENT_UINT64,
            MPI_ERR_TYPE, "it needs a predefined integer type");
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    REQUIRE(value && expected && result, MPI_ERR_ARG, "a buffer is NULL");
    const struct datatype *integer = access.target.type;
    struct data new = cmpi_data(value, 1, integer), old = cmpi_data(expected, 1, integer);
    struct data found = cmpi_data(result, 1, integer);
    char operand[2 * sizeof(uint64_t)];
    size_t size = size_at_target(&access, &new);
    TRY(load_operand(&access, operand, &new));
    TRY(load_operand(&access, operand + size, &old));
    char *in = access.result = packed_form(&found, size);
    access.operation = MPIP_OPERATION_SWAP_IF_EQUAL;
    issue_all(&access, MPIP_COMMAND_ACCUMULATE, operand, size);
    return store_result(&access, &found, in, size);
}
