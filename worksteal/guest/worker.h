/* One core's part in a call.

   A task is a range. Its owner works from the front, and thieves cut children off the end. Results
   go back the way the work went, so a task is over when its own part and its children's join up to
   its whole range. The starter holds a root task for the call's range, and tells all when that is
   over. The part passes from core to core with each call, and to a survivor after a loss. */
#ifndef CWS_WORKER_H
#define CWS_WORKER_H

#include "hardware.h"

struct job {
    long begin, end;
    worksteal_body *body; /* of a loop, which is a product of values with no words */
    struct worksteal_operation operation;
    bool is_prefix, is_static;
};

/* In a prefix, a head scans from the front, since it knows its carry. It offers thieves only a
   window of its range at a time. They fold, so that the head can jump to the window's end, and scan
   the same items later, with a carry that it sends them. */
enum role { ROOT, FOLD, HEAD, RESCAN };

struct task {
    struct task *next, *next_ready;
    enum role role;
    uint32_t id, parents_id, window;
    int parent;
    long first, last;
    /* The task's own part has come from begin to next. Thieves move its end. */
    struct {
        long begin, next, end;
        bool over;
    } own;
    /* Once that is over, value stands for all up to reach, which must come to goal. */
    long reach, goal;
    struct letter *results; /* a heap of those that do not touch reach yet */
    /* Prefix: the children's results, each now with the task's product before it. */
    struct letter *joined;
    unsigned unscanned; /* prefix: the task itself, and children that have had their carry */
    worksteal_word value[];
};

struct worker {
    struct unit unit;
    int id, cores;

    /* What cws_answer reads. */
    const struct job *job;
    uint32_t call, losses;
    struct task *open; /* to thieves */

    struct task *tasks;
    struct task *ready, *backlog; /* those to open next, and those to scan again */
    uint32_t last_task_id;
    struct letter *outgoing; /* room for one value */
    struct letter *early;    /* letters for later calls, the newest first */
    struct letter *done;     /* the one that ends the call */

    int victim;
    bool asking, pausing;
    uint32_t misses, pause_ns, random;

    struct letter *finished; /* the parts that this core has run itself, with their values */
    int *lost;               /* in rising order */
    uint32_t missing_reports, reported_parts, received_parts;
};

/* worksteal.c */
_Noreturn void cws_refuse(const char *why);
void *cws_allocate(size_t size);

/* message.c. Sending a header leaves it in the byte order of messages. */
void cws_send_header(struct worker *w, int to, struct header *header, size_t words);
void cws_send_value(struct worker *w, int to, struct header header, const worksteal_word *value);

/* task.c */
struct task *cws_new_task(struct worker *w, enum role role, const struct header *range);
struct task *cws_find_task(struct worker *w, uint32_t id);
void cws_free_task(struct worker *w, struct task *task);
void cws_adopt(struct worker *w, const struct letter *letter);
void cws_make_ready(struct worker *w, struct task *task);
bool cws_run_a_task(struct worker *w);

/* join.c */
void cws_join(struct worker *w, struct task *task);
void cws_take_carry(struct worker *w, struct task *task, const worksteal_word *carry);
void cws_count_scanned(struct worker *w, struct task *task);

/* steal.c */
void cws_ask(struct worker *w);
void cws_hear_answer(struct worker *w, bool brings_work);
void cws_stop_backing_off(struct worker *w);
void cws_give(struct worker *w, struct task *task, int to, enum kind kind, unsigned long count);

/* attempt.c */
int cws_survivor_after(const struct worker *w, uint32_t steps);
void cws_remember(struct worker *w, const struct task *task);
void cws_begin_attempt(struct worker *w, uint32_t losses);
void cws_count_report(struct worker *w, uint32_t parts);
void cws_take_part(struct worker *w, struct letter *part);
void cws_drop_tasks(struct worker *w);

static inline uint32_t cws_survivors(const struct worker *w) {
    return w->cores - w->losses;
}

/* What all cores must give alike, besides the range. */
static inline uint32_t cws_form(const struct job *job) {
    return job->operation.words << 2 | job->is_prefix << 1 | job->is_static;
}

/* A range can be longer than a long can say. */
static inline unsigned long cws_length(long begin, long end) {
    return (unsigned long)end - (unsigned long)begin;
}

static inline void cws_note(struct worker *w, int event, int core) {
    cws_mark(w, CWS_MARKER_EVENT, (uintptr_t)core << CWS_EVENT_BITS | event);
}

/* NULL stands for zeros. */
static inline void cws_copy_words(worksteal_word *to, const worksteal_word *from, size_t words) {
    for (size_t i = 0; i < words; i++)
        to[i].u = from ? from[i].u : 0;
}

static inline void cws_copy(const struct worker *w, worksteal_word *to,
                            const worksteal_word *from) {
    cws_copy_words(to, from, w->job->operation.words);
}

#endif
