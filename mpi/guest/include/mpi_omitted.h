/* Part of mpi.h: calls that are left out. Compiling one fails, with the reason. */
#pragma GCC system_header

#define CMPI_OMITTED(why) __attribute__((__error__("coremesh's MPI leaves out " why)))
#define CMPI_NO_IO CMPI_OMITTED("MPI-IO; use fopen on each rank, or gather to one")
#define CMPI_NO_SPAWNING CMPI_OMITTED("process spawning; start every rank with -n")
#define CMPI_NO_TOOLS CMPI_OMITTED("the tool interface; use --stats or named regions")
#define CMPI_NO_FORTRAN CMPI_OMITTED("Fortran support; use C's types and statuses")

CMPI_NO_IO int MPI_File_open(), MPI_File_close(), MPI_File_delete(), MPI_File_set_size(),
    MPI_File_preallocate(), MPI_File_get_size(), MPI_File_get_group(), MPI_File_get_amode(),
    MPI_File_set_info(), MPI_File_get_info(), MPI_File_set_view(), MPI_File_get_view(),
    MPI_File_read_at(), MPI_File_read_at_all(), MPI_File_write_at(), MPI_File_write_at_all(),
    MPI_File_iread_at(), MPI_File_iwrite_at(), MPI_File_iread_at_all(), MPI_File_iwrite_at_all(),
    MPI_File_read(), MPI_File_read_all(), MPI_File_write(), MPI_File_write_all(), MPI_File_iread(),
    MPI_File_iwrite(), MPI_File_iread_all(), MPI_File_iwrite_all(), MPI_File_seek(),
    MPI_File_get_position(), MPI_File_get_byte_offset(), MPI_File_read_shared(),
    MPI_File_write_shared(), MPI_File_iread_shared(), MPI_File_iwrite_shared(),
    MPI_File_read_ordered(), MPI_File_write_ordered(), MPI_File_seek_shared(),
    MPI_File_get_position_shared(), MPI_File_read_at_all_begin(), MPI_File_read_at_all_end(),
    MPI_File_write_at_all_begin(), MPI_File_write_at_all_end(), MPI_File_read_all_begin(),
    MPI_File_read_all_end(), MPI_File_write_all_begin(), MPI_File_write_all_end(),
    MPI_File_read_ordered_begin(), MPI_File_read_ordered_end(), MPI_File_write_ordered_begin(),
    MPI_File_write_ordered_end(), MPI_File_get_type_extent(), MPI_File_set_atomicity(),
    MPI_File_get_atomicity(), MPI_File_sync(), MPI_File_create_errhandler(),
    MPI_File_set_errhandler(), MPI_File_get_errhandler(), MPI_File_call_errhandler(),
    MPI_File_c2f(), MPI_File_f2c(), MPI_Register_datarep();

CMPI_NO_SPAWNING int MPI_Comm_spawn(), MPI_Comm_spawn_multiple(), MPI_Comm_accept(),
    MPI_Comm_connect(), MPI_Comm_join(), MPI_Open_port(), MPI_Close_port(), MPI_Publish_name(),
    MPI_Unpublish_name(), MPI_Lookup_name();

CMPI_NO_TOOLS int MPI_T_init_thread(), MPI_T_finalize(), MPI_T_enum_get_info(),
    MPI_T_enum_get_item(), MPI_T_cvar_get_num(), MPI_T_cvar_get_info(), MPI_T_cvar_get_index(),
    MPI_T_cvar_handle_alloc(), MPI_T_cvar_handle_free(), MPI_T_cvar_read(), MPI_T_cvar_write(),
    MPI_T_pvar_get_num(), MPI_T_pvar_get_info(), MPI_T_pvar_get_index(),
    MPI_T_pvar_session_create(), MPI_T_pvar_session_free(), MPI_T_pvar_handle_alloc(),
    MPI_T_pvar_handle_free(), MPI_T_pvar_start(), MPI_T_pvar_stop(), MPI_T_pvar_read(),
    MPI_T_pvar_write(), MPI_T_pvar_reset(), MPI_T_pvar_readreset(), MPI_T_category_get_num(),
    MPI_T_category_get_info(), MPI_T_category_get_index(), MPI_T_category_get_cvars(),
    MPI_T_category_get_pvars(), MPI_T_category_get_categories(), MPI_T_category_changed();

CMPI_NO_TOOLS int PMPI_Init(), PMPI_Init_thread(), PMPI_Finalize(), PMPI_Comm_rank(),
    PMPI_Comm_size(), PMPI_Send(), PMPI_Recv(), PMPI_Isend(), PMPI_Irecv(), PMPI_Wait(),
    PMPI_Waitall(), PMPI_Barrier(), PMPI_Bcast(), PMPI_Reduce(), PMPI_Allreduce();

CMPI_NO_FORTRAN int MPI_Type_create_f90_real(), MPI_Type_create_f90_complex(),
    MPI_Type_create_f90_integer(), MPI_Status_c2f(), MPI_Status_f2c();

/* What such calls take, so that the message above is the only one. */
#define MPI_MODE_CREATE 1
#define MPI_MODE_RDONLY 2
#define MPI_MODE_WRONLY 4
#define MPI_MODE_RDWR 8
#define MPI_MODE_DELETE_ON_CLOSE 16
#define MPI_MODE_UNIQUE_OPEN 32
#define MPI_MODE_EXCL 64
#define MPI_MODE_APPEND 128
#define MPI_MODE_SEQUENTIAL 256
#define MPI_SEEK_SET 600
#define MPI_SEEK_CUR 602
#define MPI_SEEK_END 604
#define MPI_DISPLACEMENT_CURRENT (-1)
#define MPI_MAX_DATAREP_STRING 128
#define MPI_MAX_PORT_NAME 256
#define MPI_ARGV_NULL ((char **)0)
#define MPI_ARGVS_NULL ((char ***)0)
#define MPI_ERRCODES_IGNORE ((int *)0)
typedef int MPI_T_enum, MPI_T_cvar_handle, MPI_T_pvar_handle, MPI_T_pvar_session;
