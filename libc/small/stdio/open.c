/* Opening, positioning and closing streams. */
#include "stream.h"

#include "../linux.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

bool __stream_check_mode(const char *mode) {
    if (*mode && strchr("rwa", *mode))
        return true;
    errno = EINVAL;
    return false;
}

static int open_file(const char *path, const char *mode) {
    if (!__stream_check_mode(mode))
        return -1;
    int flags = strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
    if (*mode != 'r')
        flags |= O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND) | (strchr(mode, 'x') ? O_EXCL : 0);
    return __linux_open(path, flags, 0666);
}

static FILE *attach(FILE *stream, int fd, const char *mode) {
    bool updates = strchr(mode, '+');
    stream->fd = fd;
    stream->in = stream->in_end = stream->out = stream->out_end = NULL;
    stream->readable = updates || *mode == 'r';
    stream->writable = updates || *mode != 'r';
    stream->appends = *mode == 'a';
    clearerr(stream);
    if (stream->appends && !updates && fd != COOKIE_FILE)
        __linux_seek(fd, 0, SEEK_END);
    return stream;
}

FILE *__stream_new(int fd, const char *mode, size_t extra) {
    FILE *stream = malloc(sizeof *stream + extra + BUFSIZ);
    if (!stream)
        return NULL;
    *stream = (FILE){.buffer = (char *)(stream + 1) + extra,
                     .size = BUFSIZ,
                     .allocated = true,
                     .next = __open_streams};
    __open_streams = stream;
    return attach(stream, fd, mode);
}

REPLACEABLE FILE *fdopen(int fd, const char *mode) {
    if (!__stream_check_mode(mode) || (__linux_seek(fd, 0, SEEK_CUR) < 0 && errno == EBADF))
        return NULL;
    return __stream_new(fd, mode, 0);
}

FILE *fopen(const char *path, const char *mode) {
    int fd = open_file(path, mode);
    if (fd < 0)
        return NULL;
    FILE *stream = __stream_new(fd, mode, 0);
    if (!stream)
        SYSCALL(close, fd);
    return stream;
}

static bool detach(FILE *stream) {
    bool flushed = !stream->out || __stream_flush(stream);
    stream->in = stream->in_end = stream->out = stream->out_end = NULL;
    stream->readable = stream->writable = false;
    int fd = stream->fd;
    return (fd == COOKIE_FILE ? __cookie_close(stream) : CHECKED_SYSCALL(close, fd)) == 0 &&
           flushed;
}

FILE *freopen(const char *path, const char *mode, FILE *stream) {
    if (!path) /* the modes that differ, text and binary, are the same here */
        return fflush(stream) == 0 ? stream : NULL;
    detach(stream);
    int fd = open_file(path, mode);
    return fd < 0 ? NULL : attach(stream, fd, mode);
}

int fclose(FILE *stream) {
    bool closed = detach(stream);
    if (stream->allocated) {
        FILE **link = &__open_streams;
        while (*link && *link != stream)
            link = &(*link)->next;
        if (*link)
            *link = stream->next;
        free(stream);
    }
    return closed ? 0 : EOF;
}

/* The name is in the working directory, the one place that a guest can count on. */
char *tmpnam(char *name) {
    static char own[L_tmpnam];
    static unsigned serial;
    name = name ? name : own;
    do
        snprintf(name, L_tmpnam, ".tmp-%d-%u", (int)SYSCALL(getpid), serial++);
    while (SYSCALL(faccessat, LINUX_AT_FDCWD, name, 0) == 0);
    return name;
}

FILE *tmpfile(void) {
    for (;;) {
        char path[L_tmpnam];
        FILE *stream = fopen(tmpnam(path), "w+x");
        if (stream)
            remove(path);
        if (stream || errno != EEXIST)
            return stream;
    }
}

int remove(const char *path) {
    if (CHECKED_SYSCALL(unlinkat, LINUX_AT_FDCWD, path, 0) == 0)
        return 0;
    if (errno != EISDIR)
        return -1;
    return CHECKED_SYSCALL(unlinkat, LINUX_AT_FDCWD, path, LINUX_AT_REMOVEDIR);
}

int rename(const char *from, const char *to) {
    return CHECKED_SYSCALL(renameat2, LINUX_AT_FDCWD, from, LINUX_AT_FDCWD, to, 0);
}

static int seek(FILE *stream, int64_t offset, int whence) {
    if (!__stream_flush(stream) || __stream_seek(stream, offset, whence) < 0)
        return -1;
    stream->in = stream->in_end = NULL;
    stream->at_end = false;
    return 0;
}

static int64_t tell(FILE *stream) {
    size_t unwritten = stream->out ? stream->out - stream->buffer : 0;
    int64_t file = __stream_seek(stream, 0, unwritten && stream->appends ? SEEK_END : SEEK_CUR);
    return file < 0 ? -1 : file + unwritten - (stream->in_end - stream->in);
}

int fseek(FILE *stream, long offset, int whence) {
    return seek(stream, offset, whence);
}

long ftell(FILE *stream) {
    int64_t position = tell(stream);
    if (position == (long)position)
        return position;
    errno = EOVERFLOW;
    return -1;
}

REPLACEABLE int fseeko(FILE *stream, off_t offset, int whence) {
    return seek(stream, offset, whence);
}

REPLACEABLE off_t ftello(FILE *stream) {
    return ftell(stream);
}

int fsetpos(FILE *stream, const fpos_t *position) {
    return seek(stream, *position, SEEK_SET);
}

int fgetpos(FILE *stream, fpos_t *position) {
    *position = tell(stream);
    return *position < 0 ? -1 : 0;
}

void rewind(FILE *stream) {
    seek(stream, 0, SEEK_SET);
    clearerr(stream);
}
