/* Part of mpi.h: the predefined handles. The top five bits give a handle's kind. */

#define MPI_COMM_NULL 0x08000000
#define MPI_COMM_WORLD 0x08000001
#define MPI_COMM_SELF 0x08000002

#define MPI_GROUP_NULL 0x10000000
#define MPI_GROUP_EMPTY 0x10000001

#define MPI_DATATYPE_NULL 0x18000000
#define MPI_BYTE 0x18000001
#define MPI_PACKED 0x18000002
#define MPI_CHAR 0x18000003
#define MPI_SIGNED_CHAR 0x18000004
#define MPI_UNSIGNED_CHAR 0x18000005
#define MPI_WCHAR 0x18000006
#define MPI_SHORT 0x18000007
#define MPI_UNSIGNED_SHORT 0x18000008
#define MPI_INT 0x18000009
#define MPI_UNSIGNED 0x1800000a
#define MPI_LONG 0x1800000b
#define MPI_UNSIGNED_LONG 0x1800000c
#define MPI_LONG_LONG_INT 0x1800000d
#define MPI_UNSIGNED_LONG_LONG 0x1800000e
#define MPI_INT8_T 0x1800000f
#define MPI_INT16_T 0x18000010
#define MPI_INT32_T 0x18000011
#define MPI_INT64_T 0x18000012
#define MPI_UINT8_T 0x18000013
#define MPI_UINT16_T 0x18000014
#define MPI_UINT32_T 0x18000015
#define MPI_UINT64_T 0x18000016
#define MPI_AINT 0x18000017
#define MPI_OFFSET 0x18000018
#define MPI_COUNT 0x18000019
#define MPI_C_BOOL 0x1800001a
#define MPI_FLOAT 0x1800001b
#define MPI_DOUBLE 0x1800001c
#define MPI_LONG_DOUBLE 0x1800001d
#define MPI_C_COMPLEX 0x1800001e
#define MPI_C_DOUBLE_COMPLEX 0x1800001f
#define MPI_C_LONG_DOUBLE_COMPLEX 0x18000020
#define MPI_CHARACTER 0x18000021
#define MPI_LOGICAL 0x18000022
#define MPI_INTEGER 0x18000023
#define MPI_INTEGER1 0x18000024
#define MPI_INTEGER2 0x18000025
#define MPI_INTEGER4 0x18000026
#define MPI_INTEGER8 0x18000027
#define MPI_REAL 0x18000028
#define MPI_DOUBLE_PRECISION 0x18000029
#define MPI_REAL4 0x1800002a
#define MPI_REAL8 0x1800002b
#define MPI_COMPLEX 0x1800002c
#define MPI_DOUBLE_COMPLEX 0x1800002d
#define MPI_COMPLEX8 0x1800002e
#define MPI_COMPLEX16 0x1800002f
#define CMPI_REAL16 0x18000030
#define CMPI_COMPLEX32 0x18000031
#define MPI_FLOAT_INT 0x18000032
#define MPI_DOUBLE_INT 0x18000033
#define MPI_LONG_INT 0x18000034
#define MPI_2INT 0x18000035
#define MPI_SHORT_INT 0x18000036
#define MPI_LONG_DOUBLE_INT 0x18000037
#define MPI_2INTEGER 0x18000038
#define MPI_2REAL 0x18000039
#define MPI_2DOUBLE_PRECISION 0x1800003a
#define MPI_LB 0x1800003b
#define MPI_UB 0x1800003c
#define MPI_LONG_LONG MPI_LONG_LONG_INT
#define MPI_C_FLOAT_COMPLEX MPI_C_COMPLEX
#define MPI_CXX_BOOL MPI_C_BOOL
#define MPI_CXX_FLOAT_COMPLEX MPI_C_COMPLEX
#define MPI_CXX_DOUBLE_COMPLEX MPI_C_DOUBLE_COMPLEX
#define MPI_CXX_LONG_DOUBLE_COMPLEX MPI_C_LONG_DOUBLE_COMPLEX
#define MPI_INTEGER16 MPI_DATATYPE_NULL
#if __SIZEOF_LONG_DOUBLE__ == 16
#define MPI_REAL16 CMPI_REAL16
#define MPI_COMPLEX32 CMPI_COMPLEX32
#else
#define MPI_REAL16 MPI_DATATYPE_NULL
#define MPI_COMPLEX32 MPI_DATATYPE_NULL
#endif

#define MPI_OP_NULL 0x20000000
#define MPI_MAX 0x20000001
#define MPI_MIN 0x20000002
#define MPI_SUM 0x20000003
#define MPI_PROD 0x20000004
#define MPI_LAND 0x20000005
#define MPI_BAND 0x20000006
#define MPI_LOR 0x20000007
#define MPI_BOR 0x20000008
#define MPI_LXOR 0x20000009
#define MPI_BXOR 0x2000000a
#define MPI_REPLACE 0x2000000b
#define MPI_NO_OP 0x2000000c
#define MPI_MAXLOC 0x2000000d
#define MPI_MINLOC 0x2000000e

#define MPI_REQUEST_NULL 0x28000000

#define MPI_MESSAGE_NULL 0x30000000
#define MPI_MESSAGE_NO_PROC 0x30000001

#define MPI_WIN_NULL 0x38000000

#define MPI_ERRHANDLER_NULL 0x40000000
#define MPI_ERRORS_ARE_FATAL 0x40000001
#define MPI_ERRORS_RETURN 0x40000002
#define MPI_ERRORS_ABORT 0x40000003

#define MPI_INFO_NULL 0x48000000
#define MPI_INFO_ENV 0x48000001

#define MPI_KEYVAL_INVALID 0x50000000
#define MPI_TAG_UB 0x50000001
#define MPI_HOST 0x50000002
#define MPI_IO 0x50000003
#define MPI_WTIME_IS_GLOBAL 0x50000004
#define MPI_UNIVERSE_SIZE 0x50000005
#define MPI_LASTUSEDCODE 0x50000006
#define MPI_APPNUM 0x50000007
#define MPI_WIN_BASE 0x50000008
#define MPI_WIN_SIZE 0x50000009
#define MPI_WIN_DISP_UNIT 0x5000000a
#define MPI_WIN_CREATE_FLAVOR 0x5000000b
#define MPI_WIN_MODEL 0x5000000c

#define MPI_FILE_NULL 0x58000000

/* Fortran's handles are the same integers. */
#define MPI_Comm_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Comm_f2c(handle) ((int)(handle))
#define MPI_Group_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Group_f2c(handle) ((int)(handle))
#define MPI_Type_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Type_f2c(handle) ((int)(handle))
#define MPI_Op_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Op_f2c(handle) ((int)(handle))
#define MPI_Request_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Request_f2c(handle) ((int)(handle))
#define MPI_Message_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Message_f2c(handle) ((int)(handle))
#define MPI_Win_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Win_f2c(handle) ((int)(handle))
#define MPI_Errhandler_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Errhandler_f2c(handle) ((int)(handle))
#define MPI_Info_c2f(handle) ((MPI_Fint)(handle))
#define MPI_Info_f2c(handle) ((int)(handle))
#define MPI_File_c2f(handle) ((MPI_Fint)(handle))
#define MPI_File_f2c(handle) ((int)(handle))
