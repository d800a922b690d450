/* Part of mpi.h: one-sided calls. */

int MPI_Put(const void *send, int send_count, MPI_Datatype send_type, int rank,
            MPI_Aint displacement, int count, MPI_Datatype type, MPI_Win win);
int MPI_Rput(const void *send, int send_count, MPI_Datatype send_type, int rank,
             MPI_Aint displacement, int count, MPI_Datatype type, MPI_Win win,
             MPI_Request *request);
int MPI_Get(void *receive, int receive_count, MPI_Datatype receive_type, int rank,
            MPI_Aint displacement, int count, MPI_Datatype type, MPI_Win win);
int MPI_Rget(void *receive, int receive_count, MPI_Datatype receive_type, int rank,
             MPI_Aint displacement, int count, MPI_Datatype type, MPI_Win win,
             MPI_Request *request);
int MPI_Accumulate(const void *send, int send_count, MPI_Datatype send_type, int rank,
                   MPI_Aint displacement, int count, MPI_Datatype type, MPI_Op op, MPI_Win win);
int MPI_Raccumulate(const void *send, int send_count, MPI_Datatype send_type, int rank,
                    MPI_Aint displacement, int count, MPI_Datatype type, MPI_Op op, MPI_Win win,
                    MPI_Request *request);
int MPI_Get_accumulate(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                       int receive_count, MPI_Datatype receive_type, int rank,
                       MPI_Aint displacement, int count, MPI_Datatype type, MPI_Op op, MPI_Win win);
int MPI_Rget_accumulate(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                        int receive_count, MPI_Datatype receive_type, int rank,
                        MPI_Aint displacement, int count, MPI_Datatype type, MPI_Op op, MPI_Win win,
                        MPI_Request *request);
int MPI_Fetch_and_op(const void *send, void *receive, MPI_Datatype type, int rank,
                     MPI_Aint displacement, MPI_Op op, MPI_Win win);
int MPI_Compare_and_swap(const void *value, const void *expected, void *result, MPI_Datatype type,
                         int rank, MPI_Aint displacement, MPI_Win win);

int MPI_Win_fence(int assertions, MPI_Win handle);
int MPI_Win_post(MPI_Group group, int assertions, MPI_Win handle);
int MPI_Win_start(MPI_Group group, int assertions, MPI_Win handle);
int MPI_Win_complete(MPI_Win handle);
int MPI_Win_wait(MPI_Win win);
int MPI_Win_test(MPI_Win win, int *flag);

int MPI_Win_lock(int type, int rank, int assertions, MPI_Win handle);
int MPI_Win_unlock(int rank, MPI_Win handle);
int MPI_Win_lock_all(int assertions, MPI_Win handle);
int MPI_Win_unlock_all(MPI_Win handle);
int MPI_Win_flush(int rank, MPI_Win win);
int MPI_Win_flush_local(int rank, MPI_Win win);
int MPI_Win_flush_all(MPI_Win win);
int MPI_Win_flush_local_all(MPI_Win win);
int MPI_Win_sync(MPI_Win handle);

int MPI_Win_create(void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, MPI_Win *win);
int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base,
                     MPI_Win *win);
int MPI_Win_allocate_shared(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base,
                            MPI_Win *win);
int MPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win *win);
int MPI_Win_shared_query(MPI_Win handle, int rank, MPI_Aint *size, int *unit, void *base);
int MPI_Win_attach(MPI_Win win, void *base, MPI_Aint size);
int MPI_Win_detach(MPI_Win win, const void *base);
int MPI_Win_get_group(MPI_Win handle, MPI_Group *group);
int MPI_Win_free(MPI_Win *handle);
