/* Part of mpi.h: the environment, errors, attributes and hints. */

int MPI_Comm_create_keyval(MPI_Comm_copy_attr_function *copy, MPI_Comm_delete_attr_function *erase,
                           int *key, void *extra);
int MPI_Comm_free_keyval(int *key);
int MPI_Comm_set_attr(int owner, int key, void *value);
int MPI_Comm_get_attr(int owner, int key, void *value, int *flag);
int MPI_Comm_delete_attr(int owner, int key);
int MPI_Type_create_keyval(MPI_Comm_copy_attr_function *copy, MPI_Comm_delete_attr_function *erase,
                           int *key, void *extra);
int MPI_Type_free_keyval(int *key);
int MPI_Type_set_attr(int owner, int key, void *value);
int MPI_Type_get_attr(int owner, int key, void *value, int *flag);
int MPI_Type_delete_attr(int owner, int key);
int MPI_Win_create_keyval(MPI_Comm_copy_attr_function *copy, MPI_Comm_delete_attr_function *erase,
                          int *key, void *extra);
int MPI_Win_free_keyval(int *key);
int MPI_Win_set_attr(int owner, int key, void *value);
int MPI_Win_get_attr(int owner, int key, void *value, int *flag);
int MPI_Win_delete_attr(int owner, int key);
int MPI_COMM_DUP_FN(MPI_Comm old, int key, void *extra, void *value, void *copy, int *flag);

int MPI_Comm_create_errhandler(MPI_Comm_errhandler_function *function, MPI_Errhandler *result);
int MPI_Win_create_errhandler(MPI_Win_errhandler_function *function, MPI_Errhandler *result);
int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler errhandler);
int MPI_Win_set_errhandler(MPI_Win win, MPI_Errhandler errhandler);
int MPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler *result);
int MPI_Win_get_errhandler(MPI_Win win, MPI_Errhandler *result);
int MPI_Comm_call_errhandler(MPI_Comm comm, int code);
int MPI_Win_call_errhandler(MPI_Win win, int code);
int MPI_Errhandler_free(MPI_Errhandler *handle);

int MPI_Error_class(int code, int *class_of_code);
int MPI_Error_string(int code, char *string, int *length);
int MPI_Add_error_class(int *new_class);
int MPI_Add_error_code(int class_of_code, int *code);
int MPI_Add_error_string(int code, const char *string);

int MPI_Info_create(MPI_Info *result);
int MPI_Info_set(MPI_Info handle, const char *key, const char *value);
int MPI_Info_delete(MPI_Info handle, const char *key);
int MPI_Info_get(MPI_Info handle, const char *key, int length, char *value, int *flag);
int MPI_Info_get_valuelen(MPI_Info handle, const char *key, int *length, int *flag);
int MPI_Info_get_nkeys(MPI_Info handle, int *count);
int MPI_Info_get_nthkey(MPI_Info handle, int n, char *key);
int MPI_Info_dup(MPI_Info handle, MPI_Info *result);
int MPI_Info_free(MPI_Info *handle);
int MPI_Comm_get_info(MPI_Comm comm, MPI_Info *result);
int MPI_Win_get_info(MPI_Win win, MPI_Info *result);
int MPI_Comm_set_info(MPI_Comm comm, MPI_Info info);
int MPI_Win_set_info(MPI_Win win, MPI_Info info);

double MPI_Wtime(void);
double MPI_Wtick(void);
int MPI_Get_processor_name(char *name, int *length);
int MPI_Get_version(int *version, int *subversion);
int MPI_Get_library_version(char *version, int *length);
int MPI_Pcontrol(int level, ...);

int MPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *result);
int MPI_Free_mem(void *memory);

int MPI_Comm_set_name(int owner, const char *name);
int MPI_Comm_get_name(int owner, char *name, int *length);
int MPI_Type_set_name(int owner, const char *name);
int MPI_Type_get_name(int owner, char *name, int *length);
int MPI_Win_set_name(int owner, const char *name);
int MPI_Win_get_name(int owner, char *name, int *length);

int MPI_Init(int *argc, char ***argv);
int MPI_Init_thread(int *argc, char ***argv, int required, int *provided);
int MPI_Query_thread(int *provided);
int MPI_Is_thread_main(int *flag);
int MPI_Finalize(void);
int MPI_Abort(MPI_Comm comm, int code);
int MPI_Initialized(int *flag);
int MPI_Finalized(int *flag);

#define MPI_COMM_NULL_COPY_FN ((MPI_Comm_copy_attr_function *)0)
#define MPI_COMM_NULL_DELETE_FN ((MPI_Comm_delete_attr_function *)0)
#define MPI_TYPE_NULL_COPY_FN MPI_COMM_NULL_COPY_FN
#define MPI_TYPE_NULL_DELETE_FN MPI_COMM_NULL_DELETE_FN
#define MPI_TYPE_DUP_FN MPI_COMM_DUP_FN
#define MPI_WIN_NULL_COPY_FN MPI_COMM_NULL_COPY_FN
#define MPI_WIN_NULL_DELETE_FN MPI_COMM_NULL_DELETE_FN
#define MPI_WIN_DUP_FN MPI_COMM_DUP_FN

/* Names from MPI-1. */
#define MPI_NULL_COPY_FN MPI_COMM_NULL_COPY_FN
#define MPI_NULL_DELETE_FN MPI_COMM_NULL_DELETE_FN
#define MPI_DUP_FN MPI_COMM_DUP_FN
#define MPI_Keyval_create MPI_Comm_create_keyval
#define MPI_Keyval_free MPI_Comm_free_keyval
#define MPI_Attr_put MPI_Comm_set_attr
#define MPI_Attr_get MPI_Comm_get_attr
#define MPI_Attr_delete MPI_Comm_delete_attr
#define MPI_Errhandler_create MPI_Comm_create_errhandler
#define MPI_Errhandler_set MPI_Comm_set_errhandler
#define MPI_Errhandler_get MPI_Comm_get_errhandler
