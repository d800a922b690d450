#include "transfer.h"

#include <stdlib.h>

// A descriptor's busy half then lies in one cache line of the host.
_Alignas(64) struct transfer cmpi_blocking[2];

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

static int check_types(const struct mpip_descriptor *receive, const struct datatype *type) {
    static bool warned;
    uint32_t signature = mpip_get(receive->signature);
    const struct datatype *sent = cmpi_signed_type(signature);
    if (!cmpi_signature_fits(signature, type, mpip_get(receive->size)))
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
    if (receive->representation != REPRESENTATION)
        return cmpi_fail_message(receive, MPI_ERR_UNSUPPORTED_DATAREP,
                                 "it got data of another byte order or word size");
    return check_types(receive, data->type);
}

int cmpi_conclude_slowly(struct transfer *transfer) {
    struct mpip_descriptor *descriptor = &transfer->descriptor;
    if (transfer->staging && descriptor->command == MPIP_COMMAND_RECEIVE &&
        descriptor->state != MPIP_STATE_CANCELLED)
        cmpi_unpack(&transfer->data, transfer->staging,
                    LESSER(mpip_get(descriptor->size), transfer->data.size));
    free(transfer->staging);
    transfer->staging = NULL;
    return descriptor->state == MPIP_STATE_SUSPECT ? check_message(descriptor, &transfer->data)
                                                   : MPI_SUCCESS;
}
