/* The inside of a FILE. */
#ifndef STREAM_H
#define STREAM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The descriptors of a stream over a string, and of one from fopencookie. */
enum { NO_FILE = -1, COOKIE_FILE = -2 };

/* The buffer holds unread input or unwritten output, never both: one of the two windows is empty.
 */
struct __file {
    char *in, *in_end;   /* input not yet consumed */
    char *out, *out_end; /* room for output; what lies before it is not yet written */
    char *buffer;
    size_t size;
    int fd;
    unsigned char buffering; /* _IOFBF, _IOLBF or _IONBF */
    bool readable, writable, appends;
    bool at_end, failed;
    bool line_complete; /* a newline was buffered during this call */
    bool held_back;     /* the console has the start of a line, and waits for a flush */
    bool allocated;
    FILE *next; /* in the list of open streams */
};

extern FILE *__open_streams;

/* Says whether this is a mode of fopen, and else sets errno. */
bool __stream_check_mode(const char *mode);

/* Makes a stream with extra bytes after the FILE. */
FILE *__stream_new(int fd, const char *mode, size_t extra);

/* The system calls of a COOKIE_FILE. They are linked only with fopencookie. */
__attribute__((weak)) long __cookie_read(FILE *stream, char *bytes, size_t count);
__attribute__((weak)) long __cookie_write(FILE *stream, const char *bytes, size_t count);
__attribute__((weak)) int64_t __cookie_seek(FILE *stream, int64_t offset, int whence);
__attribute__((weak)) int __cookie_close(FILE *stream);

/* Moves the position of the file itself, as lseek does. */
int64_t __stream_seek(FILE *stream, int64_t offset, int whence);

/* Writes pending output and gives unread input back to the file. An unfinished line shows on the
   console only if this is a flush. */
bool __stream_drain(FILE *stream, bool flush);
/* Writes what does not fit the room that is left, and returns how much was taken. */
size_t __stream_overflow(FILE *stream, const char *bytes, size_t count);
/* Reads from the file itself; returns 0 at its end or on an error. */
size_t __stream_read(FILE *stream, char *bytes, size_t count);
/* Refills the empty input window; returns false if there is no more. */
bool __stream_fill(FILE *stream);

static inline bool __stream_flush(FILE *stream) {
    return __stream_drain(stream, true);
}

static inline size_t stream_put(FILE *stream, const char *bytes, size_t count) {
    if (stream->buffering == _IOLBF && memchr(bytes, '\n', count))
        stream->line_complete = true;
    if (count > (size_t)(stream->out_end - stream->out))
        return __stream_overflow(stream, bytes, count);
    memcpy(stream->out, bytes, count);
    stream->out += count;
    return count;
}

/* Ends a call that wrote, so that even an unbuffered printf costs one system call. */
static inline bool stream_finish(FILE *stream) {
    bool unbuffered = stream->buffering == _IONBF;
    return (!unbuffered && !stream->line_complete) || __stream_drain(stream, unbuffered);
}

static inline int stream_peek(FILE *stream) {
    return stream->in != stream->in_end || __stream_fill(stream) ? (unsigned char)*stream->in : EOF;
}

#endif
