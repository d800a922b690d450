// A file's bytes: how many there are, moving them, and when others see them.
#include "file.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fits_off_t(MPI_Offset offset) {
    return offset == (off_t)offset;
}

static int check_size(MPI_Offset size) {
    REQUIRE(fits_off_t(size), MPI_ERR_IO,
            "the file would reach %lld bytes, but this core's off_t has 32 bits; use rv64", size);
    return MPI_SUCCESS;
}

int cmpi_file_size(const struct file *file, MPI_Offset *size) {
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return cmpi_fail_on_file("measure", file->name);
    *size = status.st_size;
    return MPI_SUCCESS;
}

int cmpi_move_bytes(const struct file *file, enum direction direction, MPI_Offset offset,
                    char *bytes, size_t size, size_t *moved) {
    *moved = 0;
    TRY(check_size(offset + size));
    while (*moved < size) {
        ssize_t part =
            direction == READ
                ? pread(file->descriptor, bytes + *moved, size - *moved, offset + *moved)
                : pwrite(file->descriptor, bytes + *moved, size - *moved, offset + *moved);
        if (part < 0)
            return cmpi_fail_on_file(direction == READ ? "read" : "write", file->name);
        if (part == 0)
            break;
        *moved += part;
    }
    return MPI_SUCCESS;
}

static int truncate_to(const struct file *file, MPI_Offset size) {
    return ftruncate(file->descriptor, size) == 0 ? MPI_SUCCESS
                                                  : cmpi_fail_on_file("resize", file->name);
}

// Unlike ftruncate, written zeros take up their space.
static int fill_to(const struct file *file, MPI_Offset size) {
    enum { CHUNK = 1 << 14 }; // which a small core can spare
    MPI_Offset end = 0;
    TRY(cmpi_file_size(file, &end));
    char *zeros = cmpi_new(CHUNK, 1);
    int code = MPI_SUCCESS;
    for (size_t moved; end < size && code == MPI_SUCCESS; end += CHUNK)
        code = cmpi_move_bytes(file, WRITE, end, zeros, LESSER(size - end, CHUNK), &moved);
    free(zeros);
    return code;
}

static int check_resize(const struct file *file, MPI_Offset size) {
    REQUIRE(size >= 0, MPI_ERR_ARG, "the size is negative: %lld", size);
    TRY(cmpi_check_seekable(file));
    TRY(cmpi_check_direction(file, WRITE));
    TRY(cmpi_check_no_split(file));
    return check_size(size);
}

static int resize(MPI_File handle, MPI_Offset size,
                  int (*method)(const struct file *, MPI_Offset)) {
    struct file *file;
    TRY(cmpi_find_file(&file, handle));
    TRY(cmpi_agree_on_argument(file, check_resize(file, size), "size", size));
    return cmpi_agree_on_outcome(file,
                                 file->comm->rank == KEEPER ? method(file, size) : MPI_SUCCESS);
}

int MPI_File_set_size(MPI_File handle, MPI_Offset size) {
    ENTER();
    return resize(handle, size, truncate_to);
}

int MPI_File_preallocate(MPI_File handle, MPI_Offset size) {
    ENTER();
    return resize(handle, size, fill_to);
}

int MPI_File_get_size(MPI_File handle, MPI_Offset *size) {
    ENTER();
    struct file *file;
    TRY(cmpi_find_file(&file, handle));
    REQUIRE_POINTER(size);
    return cmpi_file_size(file, size);
}

int MPI_File_set_atomicity(MPI_File handle, int flag) {
    ENTER();
    struct file *file;
    TRY(cmpi_find_file(&file, handle));
    TRY(cmpi_agree_on_argument(file, MPI_SUCCESS, "flag", flag != 0));
    file->atomic = flag;
    return MPI_SUCCESS;
}

int MPI_File_get_atomicity(MPI_File handle, int *flag) {
    ENTER();
    struct file *file;
    TRY(cmpi_find_file(&file, handle));
    REQUIRE_POINTER(flag);
    *flag = file->atomic;
    return MPI_SUCCESS;
}

// No rank keeps a cache, so the others need not take part.
int MPI_File_sync(MPI_File handle) {
    ENTER();
    struct file *file;
    TRY(cmpi_find_file(&file, handle));
    TRY(cmpi_check_no_split(file));
    return fsync(file->descriptor) == 0 ? MPI_SUCCESS : cmpi_fail_on_file("flush", file->name);
}
