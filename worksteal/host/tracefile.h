/* The writer of a trace's records, for one thread at a time. */
#ifndef CWS_TRACEFILE_H
#define CWS_TRACEFILE_H

#include "trace_format.h"

#include <stdbool.h>
#include <stdint.h>

struct event {
    int kind, core;
    uint64_t time, duration, since, cause, size;
    int peer; /* plus 1, so that 0 is none */
    uint32_t name, site;
};

/* Ends the program with a message if the file cannot be made. */
void cws_file_open(const char *path, int cores);
void cws_file_flush(void);
void cws_file_close(void);

/* Each returns a number by which later events refer to it. */
uint64_t cws_file_event(struct event event);
uint32_t cws_file_name(const char *text);
uint32_t cws_file_site(uintptr_t function);

#endif
