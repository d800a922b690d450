/* Joins newlib to the runtime, which has the heap and the streams. */
#include <stdlib.h>
#include <unistd.h>

void __call_exitprocs(int status, void *library);
void __libc_fini_array(void);

/* newlib's own runs no destructors. */
void exit(int status) {
    __call_exitprocs(status, NULL);
    __libc_fini_array();
    _exit(status);
}

void *_malloc_r(struct _reent *thread, size_t size) {
    (void)thread;
    return malloc(size);
}

void *_calloc_r(struct _reent *thread, size_t count, size_t size) {
    (void)thread;
    return calloc(count, size);
}

void *_realloc_r(struct _reent *thread, void *memory, size_t size) {
    (void)thread;
    return realloc(memory, size);
}

void _free_r(struct _reent *thread, void *memory) {
    (void)thread;
    free(memory);
}
