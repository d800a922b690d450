// Statuses as Fortran holds them.
#include "../environment/process.h"

#include <string.h>

_Static_assert(sizeof(MPI_Status) == MPI_F_STATUS_SIZE * sizeof(MPI_Fint), "");

// Fortran's common blocks, which it aligns so. Only their addresses matter.
_Alignas(16) MPI_Status cmpi_status_ignore_, cmpi_statuses_ignore_;

MPI_Fint *MPI_F_STATUS_IGNORE = &cmpi_status_ignore_.MPI_SOURCE;
MPI_Fint *MPI_F_STATUSES_IGNORE = &cmpi_statuses_ignore_.MPI_SOURCE;
MPI_F08_status *MPI_F08_STATUS_IGNORE = &cmpi_status_ignore_;
MPI_F08_status *MPI_F08_STATUSES_IGNORE = &cmpi_statuses_ignore_;

static bool is_ignored(const void *status) {
    return cmpi_is_ignored(status) || status == MPI_F_STATUS_IGNORE ||
           status == MPI_F_STATUSES_IGNORE;
}

#define CONVERSION(Name, From, To)                                                                 \
    int Name(const From *from, To *to) {                                                           \
        ENTER();                                                                                   \
        REQUIRE(!is_ignored(from) && !is_ignored(to), MPI_ERR_ARG,                                 \
                "a status is MPI_STATUS_IGNORE");                                                  \
        memmove(to, from, sizeof(MPI_Status));                                                     \
        return MPI_SUCCESS;                                                                        \
    }

CONVERSION(MPI_Status_c2f, MPI_Status, MPI_Fint)
CONVERSION(MPI_Status_f2c, MPI_Fint, MPI_Status)
CONVERSION(MPI_Status_c2f08, MPI_Status, MPI_F08_status)
CONVERSION(MPI_Status_f082c, MPI_F08_status, MPI_Status)
CONVERSION(MPI_Status_f2f08, MPI_Fint, MPI_F08_status)
CONVERSION(MPI_Status_f082f, MPI_F08_status, MPI_Fint)
