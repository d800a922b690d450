/* MPI 3.1 and some of 4.0 for C, on coremesh. docs/mpi.md lists what is supported. */
#ifndef MPI_INCLUDED
#define MPI_INCLUDED
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MPI_VERSION 3
#define MPI_SUBVERSION 1
#define COREMESH_MPI 1

typedef long MPI_Aint;
typedef long long MPI_Offset;
typedef long long MPI_Count;
typedef int MPI_Fint;

/* Handles are integers, so the predefined ones serve in initialisers and as cases. */
typedef int MPI_Comm;
typedef int MPI_Group;
typedef int MPI_Datatype;
typedef int MPI_Op;
typedef int MPI_Request;
typedef int MPI_Message;
typedef int MPI_Win;
typedef int MPI_Errhandler;
typedef int MPI_Info;
typedef int MPI_File;

typedef struct MPI_Status {
    int MPI_SOURCE;
    int MPI_TAG;
    int MPI_ERROR;
    unsigned cmpi_size;
    unsigned cmpi_rest; /* whether it was cancelled, and above that the size's high bits */
} MPI_Status;

typedef void MPI_User_function(void *in, void *inout, int *count, MPI_Datatype *type);
typedef void MPI_Comm_errhandler_function(MPI_Comm *comm, int *code, ...);
typedef int MPI_Comm_copy_attr_function(MPI_Comm old, int keyval, void *extra, void *value,
                                        void *copy, int *flag);
typedef int MPI_Comm_delete_attr_function(MPI_Comm comm, int keyval, void *value, void *extra);
typedef MPI_Comm_errhandler_function MPI_Win_errhandler_function, MPI_Comm_errhandler_fn,
    MPI_Win_errhandler_fn, MPI_Handler_function;
typedef MPI_Comm_copy_attr_function MPI_Type_copy_attr_function, MPI_Win_copy_attr_function,
    MPI_Copy_function;
typedef MPI_Comm_delete_attr_function MPI_Type_delete_attr_function, MPI_Win_delete_attr_function,
    MPI_Delete_function;
typedef int MPI_Grequest_query_function(void *extra, MPI_Status *status);
typedef int MPI_Grequest_free_function(void *extra);
typedef int MPI_Grequest_cancel_function(void *extra, int complete);

#include <mpi_constants.h>
#include <mpi_handles.h>

#include <mpi_collectives.h>
#include <mpi_communicators.h>
#include <mpi_datatypes.h>
#include <mpi_environment.h>
#include <mpi_files.h>
#include <mpi_messages.h>
#include <mpi_spawning.h>
#include <mpi_tools.h>
#include <mpi_version4.h>
#include <mpi_windows.h>

#include <mpi_profiling.h>

/* With the small C library, a program links only the parts of MPI that its datatypes need.
   `coremesh cc` finds those out. */
#ifdef CMPI_PARTS
__asm__(".globl " CMPI_PARTS);
#elif !defined __linux__
__asm__(".globl cmpi_part_all");
#endif

#ifdef __cplusplus
}
#endif

#endif
