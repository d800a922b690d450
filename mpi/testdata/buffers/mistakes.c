// Mistakes with buffers, for two ranks. The argument numbers the one to make. A comment gives the
// warning for the line below it.
#include <mpi.h>
#include <stddef.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define CASE static __attribute__((noinline)) void

static int rank, peer;
// An overflow lands in these, and leaves the program whole.
static char plenty[1 << 12], spare[1 << 12];
static int pair[2];

static void absorb(int count) {
    for (; count > 0; count--)
        MPI_Recv(plenty, sizeof plenty, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
}

CASE past_global(void) {
    // it reads 3 of MPI_INT, which is 12 bytes, but `pair` has 8 bytes
    MPI_Send(pair, 3, MPI_INT, peer, 0, WORLD);
    absorb(1);
}

CASE past_local(void) {
    double row[4] = {0};
    // which is 24 bytes, but `row` has only 16 bytes from byte 16 on
    MPI_Send(&row[2], 3, MPI_DOUBLE, peer, 0, WORLD);
    absorb(1);
}

static __attribute__((noinline)) void wrapper(void *data, int count) {
    // but `outer` has 12 bytes
    MPI_Send(data, count, MPI_INT, peer, 0, WORLD);
    absorb(1);
}

CASE past_callers_local(void) {
    int outer[3] = {0};
    wrapper(outer, 4);
}

CASE past_variable_length(void) {
#ifdef __OPTIMIZE__ // which loses the length
    int counts[3];
#else
    int counts[rank + 3];
#endif
    counts[0] = 0;
    // of MPI_INT…but `counts` has
    MPI_Send(counts, rank + 4, MPI_INT, peer, 0, WORLD);
    absorb(1);
}

CASE past_heap(void) {
    int *all = malloc(sizeof *all);
    // it writes 1 of MPI_INT for each of 2 ranks, which is 8 bytes, but the block allocated in
    MPI_Gather(&rank, 1, MPI_INT, all, 1, MPI_INT, 0, WORLD);
    free(all);
}

CASE past_shrunk_heap(void) {
    short *values = realloc(calloc(100, sizeof *values), 10);
    // has 10 bytes
    MPI_Send(values, 6, MPI_SHORT, peer, 0, WORLD);
    absorb(1);
}

CASE message_past_buffer(void) {
    char *small = malloc(9);
    MPI_Request request;
    // its message is 10 bytes, but the block allocated in…has 9 bytes
    MPI_Irecv(small, 100, MPI_CHAR, peer, 0, WORLD, &request);
    MPI_Send(spare, 10, MPI_CHAR, peer, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE displaced_past_heap(void) {
    int *all = malloc(2 * sizeof *all), counts[] = {1, 1}, places[] = {0, 2};
    // a block of 1 of MPI_INT at byte 8
    MPI_Allgatherv(&rank, 1, MPI_INT, all, counts, places, MPI_INT, WORLD);
}

CASE column_past_matrix(void) {
    static float matrix[4][4];
    MPI_Datatype column;
    MPI_Type_vector(5, 1, 4, MPI_FLOAT, &column);
    MPI_Type_commit(&column);
    // which spans 68 bytes, but `matrix` has 64 bytes
    MPI_Send(matrix, 1, column, peer, 0, WORLD);
    absorb(1);
}

CASE past_buffer_late(void) {
    int values[8] = {0};
    for (int round = 0; round <= 5000; round++) {
        // it reads 9 of MPI_INT
        MPI_Send(values, round < 5000 ? 8 : 9, MPI_INT, peer, 0, WORLD);
        absorb(1);
    }
}

CASE too_few_statuses(void) {
    MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status *statuses = malloc(2 * sizeof *statuses - 1);
    // its 2 statuses are 40 bytes
    MPI_Waitall(2, requests, statuses);
}

CASE null_status(void) {
    MPI_Send(pair, 2, MPI_INT, peer, 0, WORLD);
    // its status is NULL
    MPI_Recv(plenty, 2, MPI_INT, peer, 0, WORLD, NULL);
}

CASE null_statuses(void) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Waitall(0, NULL, NULL);
    // its array of statuses is NULL
    MPI_Waitall(1, &request, NULL);
}

CASE past_persistent_gather(void) {
    MPI_Request request;
    // it writes 2 of MPI_INT for each of 2 ranks, which is 16 bytes, but `pair` has 8 bytes
    MPI_Allgather_init(plenty, 2, MPI_INT, pair, 2, MPI_INT, WORLD, MPI_INFO_NULL, &request);
}

CASE local_of_other_type(void) {
    double mine = 1, sum;
    // its datatype is MPI_FLOAT, but `mine` holds double
    MPI_Allreduce(&mine, &sum, 1, MPI_FLOAT, MPI_SUM, WORLD);
}

CASE heap_of_other_type(void) {
    float *weights = calloc(4, sizeof *weights);
    // its datatype is MPI_INT, but `weights` holds float
    MPI_Bcast(weights, 4, MPI_INT, 0, WORLD);
    free(weights);
}

struct field {
    int size;
    long long *cells;
} field;

CASE member_of_other_type(void) {
    field.cells = calloc(4, sizeof *field.cells);
    // its datatype is MPI_INT, but `field.cells` holds long long
    MPI_Bcast(field.cells, 4, MPI_INT, 0, WORLD);
}

CASE characters_for_numbers(void) {
    int numbers[8] = {0};
    // its datatype is MPI_CHAR, but `numbers` holds int
    MPI_Bcast(numbers, 8, MPI_CHAR, 0, WORLD);
}

struct particle {
    char kind;
    int id;
    double mass;
};

static MPI_Datatype particle_type(MPI_Aint id_at, MPI_Datatype mass) {
    MPI_Datatype type;
    MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){0, id_at, 8},
                           (MPI_Datatype[]){MPI_CHAR, MPI_INT, mass}, &type);
    MPI_Type_commit(&type);
    return type;
}

CASE layout_without_padding(void) {
    struct particle one = {0};
    MPI_Datatype type = particle_type(1, MPI_DOUBLE);
    // its datatype has MPI_INT at byte 1 of `one`, where struct particle has padding
    MPI_Bcast(&one, 1, type, 0, WORLD);
}

CASE layout_with_other_type(void) {
    struct particle *many = calloc(3, sizeof *many);
    MPI_Datatype type = particle_type(offsetof(struct particle, id), MPI_FLOAT);
    // MPI_FLOAT at byte 8 of `many`, where struct particle has its member `mass`, of type double
    MPI_Bcast(many, 3, type, 0, WORLD);
    free(many);
}

CASE send_buffer_changed(void) {
    int values[100] = {0};
    MPI_Request request;
    // its buffer was changed while it was pending, before MPI_Wait in
    MPI_Isend(values, 100, MPI_INT, peer, 0, WORLD, &request);
    values[99] = 1;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    absorb(1);
}

CASE receive_buffer_changed(void) {
    int values[4] = {0};
    MPI_Request request;
    // its buffer was changed while it was pending, before its data had arrived
    MPI_Irecv(values, 4, MPI_INT, peer, 0, WORLD, &request);
    values[2] = 1;
    MPI_Barrier(WORLD);
    MPI_Send(spare, 4, MPI_INT, peer, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE persistent_buffer_changed(void) {
    MPI_Request request;
    MPI_Send_init(pair, 2, MPI_INT, peer, 0, WORLD, &request);
    // its buffer was changed
    MPI_Start(&request);
    pair[0]++;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    absorb(1);
}

CASE receives_overlap(void) {
    int values[6];
    MPI_Request requests[2];
    // its buffer overlaps that of MPI_Irecv in…which is still pending
    MPI_Irecv(values, 4, MPI_INT, peer, 0, WORLD, &requests[0]);
    MPI_Irecv(values + 2, 4, MPI_INT, peer, 0, WORLD, &requests[1]);
    MPI_Barrier(WORLD);
    for (int i = 0; i < 2; i++)
        MPI_Send(spare, 4, MPI_INT, peer, 0, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

CASE receives_share_buffer(void) {
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++) {
        // its buffer overlaps that of MPI_Irecv in
        MPI_Irecv(pair, 1, MPI_INT, peer, 0, WORLD, &requests[i]);
    }
    for (int i = 0; i < 2; i++) {
        MPI_Send(&i, 1, MPI_INT, peer, 0, WORLD);
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
}

CASE receive_into_pending_send(void) {
    MPI_Request request;
    pair[0] = rank;
    MPI_Isend(pair, 2, MPI_INT, peer, 0, WORLD, &request);
    // its buffer overlaps that of MPI_Isend in
    MPI_Recv(pair, 2, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE halves_overlap(void) {
    int values[5] = {0};
    // the buffers that it sends from and receives into overlap
    MPI_Allreduce(values, values + 1, 4, MPI_INT, MPI_SUM, WORLD);
}

CASE buffer_freed(void) {
    int *values = calloc(4, sizeof *values);
    MPI_Request request;
    // it is still pending, but its buffer was given to free in
    MPI_Isend(values, 4, MPI_INT, peer, 0, WORLD, &request);
    free(values);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    absorb(1);
}

static __attribute__((noinline)) void send_and_return(MPI_Request *request) {
    int values[4] = {0};
    // its buffer was a local variable whose function has returned before MPI_Wait in
    MPI_Isend(values, 4, MPI_INT, peer, 0, WORLD, request);
}

CASE frame_gone(void) {
    MPI_Request request;
    send_and_return(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    absorb(1);
}

static MPI_Win window_of(void *memory, size_t size) {
    MPI_Win window;
    MPI_Win_create(memory, size, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    return window;
}

CASE window_past_buffer(void) {
    MPI_Win window;
    // its size is 9 bytes, but `pair` has 8 bytes
    MPI_Win_create(pair, 9, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_free(&window);
}

CASE windows_overlap(void) {
    MPI_Win first = window_of(spare, 16), second;
    // its memory overlaps the window of MPI_Win_create in
    MPI_Win_create(spare + 8, 16, 1, MPI_INFO_NULL, WORLD, &second);
    MPI_Win_free(&first);
    MPI_Win_free(&second);
}

CASE twin_windows_at_once(void) {
    MPI_Win first = window_of(spare, 16), second = window_of(spare, 16);
    // is pending too, through another window of the same memory
    MPI_Put(&rank, 1, MPI_INT, peer, 0, 1, MPI_INT, first);
    MPI_Put(&peer, 1, MPI_INT, peer, 0, 1, MPI_INT, second);
    MPI_Win_fence(0, first);
    MPI_Win_fence(0, second);
}

CASE window_memory_freed(void) {
    char *memory = malloc(16);
    MPI_Win window;
    // its window was accessed, but its memory was given to free in
    MPI_Win_create(memory, 16, 1, MPI_INFO_NULL, WORLD, &window);
    free(memory);
    MPI_Win_fence(0, window);
    MPI_Get(spare, 16, MPI_BYTE, peer, 0, 16, MPI_BYTE, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

static __attribute__((noinline)) void expose_and_return(MPI_Win *window) {
    int values[4] = {0};
    // its window is still open, but its memory was a local variable whose function has returned
    MPI_Win_create(values, sizeof values, 1, MPI_INFO_NULL, WORLD, window);
}

CASE window_frame_gone(void) {
    MPI_Win window;
    expose_and_return(&window);
    MPI_Win_free(&window);
}

CASE put_unfinished(void) {
    MPI_Win window = window_of(spare, 16);
    // no fence, flush or unlock has completed it before MPI_Win_free in
    MPI_Put(&rank, 1, MPI_INT, peer, 0, 1, MPI_INT, window);
    MPI_Win_free(&window);
}

CASE get_buffer_changed(void) {
    MPI_Win window = window_of(spare, 16);
    // its buffer was changed while it was pending
    MPI_Get(pair, 2, MPI_INT, peer, 0, 2, MPI_INT, window);
    pair[1] = 7;
    MPI_Win_fence(0, window);
}

int main(int argc, char **argv) {
    void (*cases[])(void) = {past_global,
                             past_local,
                             past_callers_local,
                             past_variable_length,
                             past_heap,
                             past_shrunk_heap,
                             message_past_buffer,
                             displaced_past_heap,
                             column_past_matrix,
                             past_buffer_late,
                             too_few_statuses,
                             local_of_other_type,
                             heap_of_other_type,
                             member_of_other_type,
                             characters_for_numbers,
                             layout_without_padding,
                             layout_with_other_type,
                             send_buffer_changed,
                             receive_buffer_changed,
                             persistent_buffer_changed,
                             receives_overlap,
                             receives_share_buffer,
                             receive_into_pending_send,
                             halves_overlap,
                             buffer_freed,
                             frame_gone,
                             window_past_buffer,
                             windows_overlap,
                             twin_windows_at_once,
                             window_memory_freed,
                             window_frame_gone,
                             put_unfinished,
                             get_buffer_changed,
                             null_status,
                             null_statuses,
                             past_persistent_gather};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    peer = 1 - rank;
    cases[atoi(argv[1])]();
    MPI_Finalize();
    return 0;
}
