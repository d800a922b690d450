/* Part of mpi.h: collectives. */

int MPI_Allgather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                  int receive_count, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Iallgather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                   int receive_count, MPI_Datatype receive_type, MPI_Comm comm,
                   MPI_Request *request);
int MPI_Allgatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                   const int *receive_counts, const int *receive_places, MPI_Datatype receive_type,
                   MPI_Comm comm);
int MPI_Iallgatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                    const int *receive_counts, const int *receive_places, MPI_Datatype receive_type,
                    MPI_Comm comm, MPI_Request *request);

int MPI_Allreduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm);
int MPI_Iallreduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm, MPI_Request *request);

int MPI_Alltoall(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                 int receive_count, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Ialltoall(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                  int receive_count, MPI_Datatype receive_type, MPI_Comm comm,
                  MPI_Request *request);
int MPI_Alltoallv(const void *send, const int *send_counts, const int *send_places,
                  MPI_Datatype send_type, void *receive, const int *receive_counts,
                  const int *receive_places, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Ialltoallv(const void *send, const int *send_counts, const int *send_places,
                   MPI_Datatype send_type, void *receive, const int *receive_counts,
                   const int *receive_places, MPI_Datatype receive_type, MPI_Comm comm,
                   MPI_Request *request);
int MPI_Alltoallw(const void *send, const int *send_counts, const int *send_places,
                  const MPI_Datatype *send_types, void *receive, const int *receive_counts,
                  const int *receive_places, const MPI_Datatype *receive_types, MPI_Comm comm);
int MPI_Ialltoallw(const void *send, const int *send_counts, const int *send_places,
                   const MPI_Datatype *send_types, void *receive, const int *receive_counts,
                   const int *receive_places, const MPI_Datatype *receive_types, MPI_Comm comm,
                   MPI_Request *request);

int MPI_Barrier(MPI_Comm comm);
int MPI_Ibarrier(MPI_Comm comm, MPI_Request *request);

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);
int MPI_Ibcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
               MPI_Request *request);

int MPI_Neighbor_allgather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                           int receive_count, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Ineighbor_allgather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                            int receive_count, MPI_Datatype receive_type, MPI_Comm comm,
                            MPI_Request *request);
int MPI_Neighbor_allgatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                            const int *receive_counts, const int *receive_places,
                            MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Ineighbor_allgatherv(const void *send, int send_count, MPI_Datatype send_type,
                             void *receive, const int *receive_counts, const int *receive_places,
                             MPI_Datatype receive_type, MPI_Comm comm, MPI_Request *request);
int MPI_Neighbor_alltoall(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                          int receive_count, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Ineighbor_alltoall(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                           int receive_count, MPI_Datatype receive_type, MPI_Comm comm,
                           MPI_Request *request);
int MPI_Neighbor_alltoallv(const void *send, const int *send_counts, const int *send_places,
                           MPI_Datatype send_type, void *receive, const int *receive_counts,
                           const int *receive_places, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Ineighbor_alltoallv(const void *send, const int *send_counts, const int *send_places,
                            MPI_Datatype send_type, void *receive, const int *receive_counts,
                            const int *receive_places, MPI_Datatype receive_type, MPI_Comm comm,
                            MPI_Request *request);
int MPI_Neighbor_alltoallw(const void *send, const int *send_counts, const MPI_Aint *send_places,
                           const MPI_Datatype *send_types, void *receive, const int *receive_counts,
                           const MPI_Aint *receive_places, const MPI_Datatype *receive_types,
                           MPI_Comm comm);
int MPI_Ineighbor_alltoallw(const void *send, const int *send_counts, const MPI_Aint *send_places,
                            const MPI_Datatype *send_types, void *receive,
                            const int *receive_counts, const MPI_Aint *receive_places,
                            const MPI_Datatype *receive_types, MPI_Comm comm, MPI_Request *request);

int MPI_Op_create(MPI_User_function *function, int commutes, MPI_Op *result);
int MPI_Op_free(MPI_Op *handle);
int MPI_Op_commutative(MPI_Op handle, int *commutes);
int MPI_Reduce_local(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op handle);

int MPI_Reduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
               int root, MPI_Comm comm);
int MPI_Ireduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                int root, MPI_Comm comm, MPI_Request *request);

int MPI_Reduce_scatter(const void *input, void *output, const int *counts, MPI_Datatype type,
                       MPI_Op operation, MPI_Comm comm);
int MPI_Ireduce_scatter(const void *input, void *output, const int *counts, MPI_Datatype type,
                        MPI_Op operation, MPI_Comm comm, MPI_Request *request);
int MPI_Reduce_scatter_block(const void *input, void *output, int count, MPI_Datatype type,
                             MPI_Op operation, MPI_Comm comm);
int MPI_Ireduce_scatter_block(const void *input, void *output, int count, MPI_Datatype type,
                              MPI_Op operation, MPI_Comm comm, MPI_Request *request);

int MPI_Gather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
               int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Igather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm,
                MPI_Request *request);
int MPI_Gatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                const int *receive_counts, const int *receive_places, MPI_Datatype receive_type,
                int root, MPI_Comm comm);
int MPI_Igatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                 const int *receive_counts, const int *receive_places, MPI_Datatype receive_type,
                 int root, MPI_Comm comm, MPI_Request *request);
int MPI_Scatter(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Iscatter(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                 int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm,
                 MPI_Request *request);
int MPI_Scatterv(const void *send, const int *send_counts, const int *send_places,
                 MPI_Datatype send_type, void *receive, int receive_count,
                 MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Iscatterv(const void *send, const int *send_counts, const int *send_places,
                  MPI_Datatype send_type, void *receive, int receive_count,
                  MPI_Datatype receive_type, int root, MPI_Comm comm, MPI_Request *request);

int MPI_Scan(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
             MPI_Comm comm);
int MPI_Iscan(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
              MPI_Comm comm, MPI_Request *request);
int MPI_Exscan(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
               MPI_Comm comm);
int MPI_Iexscan(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                MPI_Comm comm, MPI_Request *request);
