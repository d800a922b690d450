// What MPICH cannot be the oracle for, about files.
#include "trial.h"

#include <limits.h>
#include <stddef.h>
#include <sys/types.h>

#define OK(call) assert((call) == MPI_SUCCESS)

static MPI_File file;

static void set_view(MPI_Datatype etype, MPI_Datatype filetype, const char *representation) {
    MPI_Type_commit(&filetype);
    OK(MPI_File_set_view(file, 0, etype, filetype, representation, MPI_INFO_NULL));
}

static int elements(const MPI_Status *status, MPI_Datatype type) {
    int count;
    MPI_Get_elements(status, type, &count);
    return count;
}

static MPI_Offset file_size(void) {
    MPI_Offset bytes;
    OK(MPI_File_get_size(file, &bytes));
    return bytes;
}

static void explains(int code, int class, const char *cause) {
    char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, text, &length);
    assert(code == class && strstr(text, cause));
}

// Returns a type of ints with ascending displacements, which may have empty blocks.
static MPI_Datatype random_type(int depth) {
    if (depth == 0)
        return MPI_INT;
    MPI_Datatype part = random_type(depth - 1), type;
    int count = 1 + rand() % (depth == 1 ? 20 : 3), length = 1 + rand() % 2, lengths[20],
        places[20];
    for (int i = 0, end = 0; i < count; end = places[i] + lengths[i], i++) {
        lengths[i] = i == count / 2 ? 1 : rand() % 3;
        places[i] = end + rand() % 2;
    }
    if (rand() % 2)
        MPI_Type_indexed(count, lengths, places, part, &type);
    else
        MPI_Type_vector(count, length, length + rand() % 2, part, &type);
    return type;
}

// A view must select from a file what its filetype selects from memory.
static void random_views(void) {
    enum { INTS = 30000, TILES = 3 };
    static int all[INTS], expected[INTS], got[INTS];
    for (int i = 0; i < INTS; i++)
        all[i] = i;
    OK(MPI_File_write(file, all, INTS, MPI_INT, IGNORE));
    for (int turn = 0; turn < 40; turn++) {
        MPI_Datatype type = random_type(1 + turn % 3);
        MPI_Status status;
        MPI_Offset byte, end;
        MPI_Type_commit(&type);
        set_view(MPI_INT, type, "native");
        MPI_Sendrecv(all, TILES, type, 0, 0, expected, INTS, MPI_INT, 0, 0, MPI_COMM_SELF, &status);
        int total = elements(&status, MPI_INT), first = rand() % total;
        int count = 1 + rand() % (total - first);
        OK(MPI_File_read_at(file, first, got, count, MPI_INT, IGNORE));
        assert(memcmp(got, expected + first, count * sizeof(int)) == 0);
        OK(MPI_File_get_byte_offset(file, first, &byte));
        assert(byte == expected[first] * sizeof(int));
        OK(MPI_File_seek(file, -1, MPI_SEEK_END));
        OK(MPI_File_get_position(file, &end));
        OK(MPI_File_get_byte_offset(file, end + 1, &byte));
        OK(MPI_File_read_all(file, got, 5, MPI_INT, &status));
        assert(byte >= sizeof all && elements(&status, MPI_INT) == 1);
    }
}

// A filetype with many blocks, written one element at a time.
static void many_blocks(void) {
    int *places = malloc(scale * sizeof *places);
    MPI_Datatype type;
    for (int i = 0; i < scale; i++)
        places[i] = 2 * i;
    MPI_Type_create_indexed_block(scale, 1, places, MPI_INT, &type);
    set_view(MPI_INT, type, "native");
    for (int i = 0; i < scale; i++)
        OK(MPI_File_write(file, &i, 1, MPI_INT, IGNORE));
    assert(file_size() == (2 * scale - 1) * sizeof(int));
}

// Rows of a subarray that touch are one stretch of the file, however many there are.
static void whole_rows(void) {
    MPI_Datatype type;
    MPI_Type_create_subarray(2, (int[]){2 * scale, 4}, (int[]){scale, 4}, (int[]){1, 0},
                             MPI_ORDER_C, MPI_INT, &type);
    set_view(MPI_INT, type, "native");
    static int zeros[4 * 5000]; /* calloc would take time in proportion */
    assert(4 * scale <= (int)(sizeof zeros / sizeof *zeros));
    OK(MPI_File_write(file, zeros, 4 * scale, MPI_INT, IGNORE));
    assert(file_size() == 4 * (scale + 1) * sizeof(int));
}

static void atomic(void) {
    enum { PIECES = 50 };
    int values[PIECES];
    MPI_Datatype type;
    MPI_Type_vector(PIECES, 1, 2, MPI_INT, &type);
    set_view(MPI_INT, type, "internal");
    OK(MPI_File_set_atomicity(file, 1));
    for (int turn = 0; turn < 5; turn++) {
        for (int i = 0; i < PIECES; i++)
            values[i] = turn * size + rank;
        OK(MPI_File_write_at(file, 0, values, PIECES, MPI_INT, IGNORE));
        OK(MPI_File_read_at(file, 0, values, PIECES, MPI_INT, IGNORE));
        for (int i = 0; i < PIECES; i++)
            assert(values[i] == values[0]);
    }
}

static void representations(void) {
    struct record {
        short small;
        long large;
    } out[2] = {{-2, 0x01020304}, {5, -6 - rank}}, in[3] = {{0}};
    MPI_Datatype record, spaced;
    MPI_Status status;
    MPI_Aint extent;
    unsigned char bytes[6];
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offsetof(struct record, large)},
                           (MPI_Datatype[]){MPI_SHORT, MPI_LONG}, &record);
    MPI_Type_commit(&record);
    for (int external = 0; external < 2; external++) {
        OK(MPI_File_set_size(file, 0));
        set_view(MPI_BYTE, MPI_BYTE, external ? "external32" : "internal");
        OK(MPI_File_write_ordered(file, out, 2, record, IGNORE));
        OK(MPI_File_seek(file, -file_size() / size, MPI_SEEK_END));
        OK(MPI_File_read(file, in, 3, record, &status));
        assert(elements(&status, record) == 4 && in[0].small == -2 && in[1].large == -5 - size);
    }
    assert(file_size() == 12 * size);
    OK(MPI_File_read_at(file, 0, bytes, 6, MPI_BYTE, IGNORE));
    assert(memcmp(bytes, "\xff\xfe\1\2\3\4", 6) == 0);
    OK(MPI_File_set_size(file, 9));
    OK(MPI_File_read_at(file, 0, in, 2, record, &status));
    assert(elements(&status, record) == 3);

    // A filetype's strides are in elements as the file stores them.
    MPI_Type_vector(2, 1, 3, MPI_LONG, &spaced);
    set_view(MPI_LONG, spaced, "external32");
    OK(MPI_File_get_type_extent(file, spaced, &extent));
    assert(extent == 16);
    OK(MPI_File_get_type_extent(file, MPI_DOUBLE_INT, &extent));
    assert(extent == 12);
    OK(MPI_File_write_all(file, (long[]){1, 2}, 2, MPI_LONG, IGNORE));
    assert(file_size() == 16);
    if (sizeof(long) == 8)
        explains(MPI_File_write(file, (long[]){LONG_MAX}, 1, MPI_LONG, IGNORE), MPI_ERR_CONVERSION,
                 "does not fit");

    // On any chip, "native" is this core's own memory.
    long own = 0x01020304 + rank, copy;
    set_view(MPI_BYTE, MPI_BYTE, "native");
    OK(MPI_File_write_at(file, 8 * rank, &own, 1, MPI_LONG, IGNORE));
    OK(MPI_File_read_at(file, 8 * rank, &copy, sizeof copy, MPI_BYTE, IGNORE));
    assert(copy == own);
}

static void far_offsets(void) {
    MPI_Offset far = 5LL << 30, byte;
    MPI_Datatype type;
    int value = 7;
    set_view(MPI_INT, MPI_INT, "native");
    OK(MPI_File_seek_shared(file, far / 4, MPI_SEEK_SET));
    OK(MPI_File_get_position_shared(file, &byte));
    assert(byte == far / 4);
    explains(MPI_File_seek(file, LLONG_MAX / 2, MPI_SEEK_SET), MPI_ERR_ARG, "largest MPI_Offset");
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    int made = MPI_Type_create_subarray(2, (int[]){40000, 40000}, (int[]){1, 1}, (int[]){39999, 0},
                                        MPI_ORDER_C, MPI_INT, &type);
    assert(made == (sizeof(MPI_Aint) == 8 ? MPI_SUCCESS : MPI_ERR_COUNT));
    assert(made == MPI_Type_vector(40000, 1, 40000, MPI_INT, &type));
    assert(made == MPI_Type_indexed(2, (int[]){1, 1}, (int[]){0, 1 << 30}, MPI_INT, &type));
    MPI_Type_create_resized(MPI_INT, 0, 160000, &type);
    assert(made == MPI_Type_contiguous(40000, type, &type));
    int code = MPI_File_write_shared(file, &value, 1, MPI_INT, IGNORE);
    if (sizeof(off_t) == 4) {
        explains(code, MPI_ERR_IO, "off_t has 32 bits");
        assert(file_size() == 0);
        return;
    }
    value = 0;
    OK(MPI_File_read_at(file, far / 4, &value, 1, MPI_INT, IGNORE));
    assert(value == 7 && file_size() == far + 4);
}

// An error on one rank fails a collective call on all, and leaves the file usable.
static void refusals(void) {
    MPI_File other;
    MPI_Datatype type;
    int value = 0;
    explains(MPI_File_open(WORLD, "other", rank ? MPI_MODE_RDWR : MPI_MODE_RDWR | MPI_MODE_CREATE,
                           MPI_INFO_NULL, &other),
             MPI_ERR_NOT_SAME, "the mode differs");
    assert(other == MPI_FILE_NULL);
    explains(MPI_File_sync(other), MPI_ERR_FILE, "MPI_FILE_NULL");
    explains(MPI_File_set_size(file, rank), MPI_ERR_NOT_SAME, "the size differs");
    explains(MPI_File_set_view(file, -rank, MPI_INT, MPI_INT, "native", MPI_INFO_NULL), MPI_ERR_ARG,
             rank ? "displacement is negative" : "on another rank");
    for (int overlap = 0; overlap < 2; overlap++) {
        MPI_Type_indexed(2, (int[]){2, 1}, (int[]){1, 2 * overlap}, MPI_INT, &type);
        MPI_Type_commit(&type);
        explains(MPI_File_set_view(file, 0, MPI_INT, type, "native", MPI_INFO_NULL), MPI_ERR_IO,
                 overlap ? "overlap" : "decrease");
    }
    assert(MPI_File_write_ordered(file, &value, rank ? 1 : -1, MPI_INT, IGNORE) ==
           (rank ? MPI_SUCCESS : MPI_ERR_COUNT));
    assert(file_size() == (size - 1) * sizeof value);
    OK(MPI_File_read_all_begin(file, &value, 1, MPI_INT));
    explains(MPI_File_read_all_begin(file, &value, 1, MPI_INT), MPI_ERR_IO,
             "MPI_File_read_all_end");
    explains(MPI_File_write_all_end(file, &value, IGNORE), MPI_ERR_IO, "MPI_File_read_all_end");
    OK(MPI_File_read_all_end(file, &value, IGNORE));
    assert(MPI_Register_datarep("native", NULL, NULL, NULL, NULL) == MPI_ERR_DUP_DATAREP);
}

static int handled;

static void count_error(MPI_File *owner, int *code, ...) {
    (void)owner;
    explains(*code, MPI_ERR_NO_SUCH_FILE, rank ? "on another rank" : "cannot open absent");
    handled++;
}

static void forgive(MPI_File *file, int *code, ...) {
    (void)file;
    *code = MPI_SUCCESS;
}

// The first rank's handler runs, and calls MPI, in the middle of a collective call.
static void handler(void) {
    MPI_Errhandler counting;
    MPI_File other;
    MPI_File_create_errhandler(count_error, &counting);
    MPI_File_set_errhandler(MPI_FILE_NULL, counting);
    assert(MPI_File_open(WORLD, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &other) ==
           MPI_ERR_NO_SUCH_FILE);
    assert(handled == 1);

    MPI_Errhandler forgiving;
    MPI_File_create_errhandler(forgive, &forgiving);
    MPI_File_set_errhandler(MPI_FILE_NULL, forgiving);
    OK(MPI_File_open(WORLD, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &other));
    assert(other == MPI_FILE_NULL);
    OK(MPI_File_delete("absent", MPI_INFO_NULL));
}

static void requests(void) {
    MPI_Request cancelled, freed;
    MPI_Status status;
    int flag;
    OK(MPI_File_iwrite(file, "ab", 2, MPI_CHAR, &cancelled));
    OK(MPI_File_iwrite(file, "c", 1, MPI_CHAR, &freed));
    OK(MPI_Cancel(&cancelled));
    OK(MPI_Request_free(&freed));
    OK(MPI_Wait(&cancelled, &status));
    MPI_Test_cancelled(&status, &flag);
    assert(!flag && elements(&status, MPI_CHAR) == 2 && file_size() == 3);
}

// MPICH allows this, and libraries do it for ranks that have no data.
static void unlike_collectives(void) {
    if (rank == 0)
        OK(MPI_File_write_all(file, NULL, 0, MPI_BYTE, IGNORE));
    else
        OK(MPI_File_write_at_all(file, rank, "x", 1, MPI_BYTE, IGNORE));
    assert(file_size() == size);
}

int main(int argc, char **argv) {
    static const struct trial trials[] = {TRIAL(random_views),
                                          TRIAL(many_blocks),
                                          TRIAL(whole_rows),
                                          TRIAL(atomic),
                                          TRIAL(representations),
                                          TRIAL(far_offsets),
                                          TRIAL(refusals),
                                          TRIAL(unlike_collectives),
                                          TRIAL(handler),
                                          TRIAL(requests),
                                          {0}};
    const struct trial *trial = start_trial(argc, argv, trials);
    OK(MPI_File_open(WORLD, "ufs:data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    trial->run();
    OK(MPI_File_close(&file));
    return MPI_Finalize();
}
