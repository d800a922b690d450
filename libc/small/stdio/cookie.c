/* Streams whose file is four functions of the program's. Any of them may be absent. */
#define _GNU_SOURCE
#include "stream.h"

#include "../linux.h"

struct cookie_stream {
    FILE stream;
    void *cookie;
    cookie_io_functions_t functions;
};

long __cookie_read(FILE *stream, char *bytes, size_t count) {
    struct cookie_stream *file = (struct cookie_stream *)stream;
    return file->functions.read ? file->functions.read(file->cookie, bytes, count) : -1;
}

long __cookie_write(FILE *stream, const char *bytes, size_t count) {
    struct cookie_stream *file = (struct cookie_stream *)stream;
    return file->functions.write ? file->functions.write(file->cookie, bytes, count) : 0;
}

int64_t __cookie_seek(FILE *stream, int64_t offset, int whence) {
    struct cookie_stream *file = (struct cookie_stream *)stream;
    return file->functions.seek && file->functions.seek(file->cookie, &offset, whence) != -1
               ? offset
               : -1;
}

int __cookie_close(FILE *stream) {
    struct cookie_stream *file = (struct cookie_stream *)stream;
    return file->functions.close ? file->functions.close(file->cookie) : 0;
}

REPLACEABLE FILE *fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions) {
    if (!__stream_check_mode(mode))
        return NULL;
    size_t extra = sizeof(struct cookie_stream) - sizeof(FILE);
    struct cookie_stream *file = (struct cookie_stream *)__stream_new(COOKIE_FILE, mode, extra);
    if (!file)
        return NULL;
    file->cookie = cookie;
    file->functions = functions;
    return &file->stream;
}
