#include "transfer.h"

#include <stdlib.h>

struct foreground cmpi_foreground;

void cmpi_stage(struct transfer *transfer) {
    if (transfer->staging)
        return;
    transfer->staging = cmpi_resize(NULL, transfer->data.size, 1);
    mpip_set_address(&transfer->descriptor.address, transfer->staging);
    if (transfer->descriptor.command == MPIP_COMMAND_SEND)
        cmpi_pack(transfer->staging, &transfer->data);
}

static const char *describe(const struct datatype *type) {
    return !type ? "mixed types" : type->uniform ? type->uniform->name : "a mixed derived type";
}

static bool is_mistyped(const struct mpip_descriptor *receive, const struct datatype *type,
                        size_t size) {
    uint32_t signature = mpip_get(receive->signature);
    return signature != 0 && type->signature != 0 && !cmpi_signature_fits(signature, type, size);
}

static int check_types(const struct mpip_descriptor *receive, const struct datatype *type) {
    static bool warned;
    const struct datatype *sent = cmpi_signed_type(mpip_get(receive->signature));
    if (is_mistyped(receive, type, mpip_get(receive->size)))
        return cmpi_fail_message(receive, MPI_ERR_TYPE, "it expects %s, but got %s", describe(type),
                                 describe(sent));
    // The bits are right, but need not be on another machine.
    const struct datatype *expected = cmpi_signed_type(type->signature);
    if (!warned && sent && expected && !sent->blocks && !expected->blocks) {
        cmpi_warn(receive, "it expects %s, but got %s", expected->name, sent->name);
        warned = true;
    }
    return MPI_SUCCESS;
}

static int check_message(struct mpip_descriptor *receive, const struct data *data) {
    unsigned long size = mpip_get(receive->size);
    if (size > data->size) {
        mpip_set(&receive->size, data->size);
        return cmpi_fail_message(
            receive, MPI_ERR_TRUNCATE, "it has room for %lu bytes, %lu of %s, but got %lu bytes",
            (unsigned long)data->size, (unsigned long)data->count, data->type->name, size);
    }
    return check_types(receive, data->type);
}

// Data of other types than expected is not unpacked, since it could fail to convert as well.
static int unstage(struct transfer *transfer) {
    const struct mpip_descriptor *descriptor = &transfer->descriptor;
    const struct data *data = &transfer->data;
    size_t size = LESSER(mpip_get(descriptor->size), data->size);
    bool mistyped = data->type->converts && descriptor->state == MPIP_STATE_SUSPECT &&
                    is_mistyped(descriptor, data->type, size);
    bool received =
        descriptor->command == MPIP_COMMAND_RECEIVE && descriptor->state != MPIP_STATE_CANCELLED;
    char *staging = transfer->staging;
    transfer->staging = NULL; // an error handler may make further calls
    int code = received && !mistyped ? cmpi_unpack(data, staging, size) : MPI_SUCCESS;
    free(staging);
    return code;
}

int cmpi_conclude_slowly(struct transfer *transfer) {
    if (transfer->staging)
        TRY(unstage(transfer));
    return transfer->descriptor.state == MPIP_STATE_SUSPECT
               ? check_message(&transfer->descriptor, &transfer->data)
               : MPI_SUCCESS;
}
