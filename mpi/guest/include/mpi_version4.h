/* Part of mpi.h: the calls that it has of MPI 4.0. */

int MPI_Isendrecv(const void *send_buffer, int send_count, MPI_Datatype send_type, int destination,
                  int send_tag, void *receive_buffer, int receive_count, MPI_Datatype receive_type,
                  int source, int receive_tag, MPI_Comm comm, MPI_Request *request);
int MPI_Isendrecv_replace(void *buffer, int count, MPI_Datatype type, int destination, int send_tag,
                          int source, int receive_tag, MPI_Comm comm, MPI_Request *request);
int MPI_Comm_idup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *result, MPI_Request *request);
int MPI_Info_get_string(MPI_Info handle, const char *key, int *room, char *value, int *flag);

int MPI_Allgather_init(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                       int receive_count, MPI_Datatype receive_type, MPI_Comm comm, MPI_Info info,
                       MPI_Request *request);
int MPI_Allgatherv_init(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                        const int *receive_counts, const int *receive_places,
                        MPI_Datatype receive_type, MPI_Comm comm, MPI_Info info,
                        MPI_Request *request);
int MPI_Allreduce_init(const void *input, void *output, int count, MPI_Datatype type,
                       MPI_Op operation, MPI_Comm comm, MPI_Info info, MPI_Request *request);
int MPI_Alltoall_init(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                      int receive_count, MPI_Datatype receive_type, MPI_Comm comm, MPI_Info info,
                      MPI_Request *request);
int MPI_Alltoallv_init(const void *send, const int *send_counts, const int *send_places,
                       MPI_Datatype send_type, void *receive, const int *receive_counts,
                       const int *receive_places, MPI_Datatype receive_type, MPI_Comm comm,
                       MPI_Info info, MPI_Request *request);
int MPI_Alltoallw_init(const void *send, const int *send_counts, const int *send_places,
                       const MPI_Datatype *send_types, void *receive, const int *receive_counts,
                       const int *receive_places, const MPI_Datatype *receive_types, MPI_Comm comm,
                       MPI_Info info, MPI_Request *request);
int MPI_Barrier_init(MPI_Comm comm, MPI_Info info, MPI_Request *request);
int MPI_Bcast_init(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
                   MPI_Info info, MPI_Request *request);
int MPI_Neighbor_allgather_init(const void *send, int send_count, MPI_Datatype send_type,
                                void *receive, int receive_count, MPI_Datatype receive_type,
                                MPI_Comm comm, MPI_Info info, MPI_Request *request);
int MPI_Neighbor_allgatherv_init(const void *send, int send_count, MPI_Datatype send_type,
                                 void *receive, const int *receive_counts,
                                 const int *receive_places, MPI_Datatype receive_type,
                                 MPI_Comm comm, MPI_Info info, MPI_Request *request);
int MPI_Neighbor_alltoall_init(const void *send, int send_count, MPI_Datatype send_type,
                               void *receive, int receive_count, MPI_Datatype receive_type,
                               MPI_Comm comm, MPI_Info info, MPI_Request *request);
int MPI_Neighbor_alltoallv_init(const void *send, const int *send_counts, const int *send_places,
                                MPI_Datatype send_type, void *receive, const int *receive_counts,
                                const int *receive_places, MPI_Datatype receive_type, MPI_Comm comm,
                                MPI_Info info, MPI_Request *request);
int MPI_Neighbor_alltoallw_init(const void *send, const int *send_counts,
                                const MPI_Aint *send_places, const MPI_Datatype *send_types,
                                void *receive, const int *receive_counts,
                                const MPI_Aint *receive_places, const MPI_Datatype *receive_types,
                                MPI_Comm comm, MPI_Info info, MPI_Request *request);
int MPI_Reduce_init(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                    int root, MPI_Comm comm, MPI_Info info, MPI_Request *request);
int MPI_Reduce_scatter_init(const void *input, void *output, const int *counts, MPI_Datatype type,
                            MPI_Op operation, MPI_Comm comm, MPI_Info info, MPI_Request *request);
int MPI_Reduce_scatter_block_init(const void *input, void *output, int count, MPI_Datatype type,
                                  MPI_Op operation, MPI_Comm comm, MPI_Info info,
                                  MPI_Request *request);
int MPI_Gather_init(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                    int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm,
                    MPI_Info info, MPI_Request *request);
int MPI_Gatherv_init(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                     const int *receive_counts, const int *receive_places,
                     MPI_Datatype receive_type, int root, MPI_Comm comm, MPI_Info info,
                     MPI_Request *request);
int MPI_Scatter_init(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                     int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm,
                     MPI_Info info, MPI_Request *request);
int MPI_Scatterv_init(const void *send, const int *send_counts, const int *send_places,
                      MPI_Datatype send_type, void *receive, int receive_count,
                      MPI_Datatype receive_type, int root, MPI_Comm comm, MPI_Info info,
                      MPI_Request *request);
int MPI_Scan_init(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm, MPI_Info info, MPI_Request *request);
int MPI_Exscan_init(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                    MPI_Comm comm, MPI_Info info, MPI_Request *request);
