/* The trace that COREMESH_TRACE asks for. Until it does, each of these costs a test. */
#ifndef CWS_TRACE_H
#define CWS_TRACE_H

#include "message.h"

#include <stddef.h>
#include <stdint.h>

/* Picoseconds since the program began, or 0 without a trace. */
uint64_t cws_trace_now(void);

/* The threads are about to start, for a call of the library. */
void cws_trace_launch(const char *name);
void cws_trace_mark(int code, uintptr_t value);

/* A letter is posted, or taken. Both calls come in the order of the receiver's queue. */
void cws_trace_post(int to, const struct header *bytes, size_t size);
void cws_trace_take(void);

/* The thread has waited since a time. */
void cws_trace_wait(uint64_t start);

/* The name of the function at an address, or NULL. */
const char *cws_function_at(uintptr_t address);

#endif
