/* The thief, and the victim's answer. */
#include "worker.h"

/* After a miss a thief pauses for about an eighth of the time that it has been idle. So its
   requests grow only as the logarithm of that time, and it is never much too late for new work. */
enum { PAUSE_GROWTH = 8, FIRST_PAUSE_NS = 100, LONGEST_PAUSE_NS = 1000000000 };

/* An item that a head scans costs half as much as one that a thief takes. So a head keeps its share
   of a window, but from a thief that has missed so often that there can be little else. */
enum { DESPERATE_MISSES = 6 };

static uint32_t next_random(struct worker *w) {
    uint32_t x = (w->random += 0x9e3779b9) ^ (uint32_t)w->id * 0x85ebca6b;
    x = (x ^ x >> 16) * 0x7feb352d;
    x = (x ^ x >> 15) * 0x846ca68b;
    return x ^ x >> 16;
}

/* A core that will soon scan what it has folded must not take the head's next window meanwhile. */
static uint32_t latest_window(const struct worker *w) {
    uint32_t window = UINT32_MAX;
    for (const struct task *task = w->tasks; task && w->job->is_prefix; task = task->next)
        if (task->role == FOLD && task->window < window)
            window = task->window;
    return window;
}

void cws_ask(struct worker *w) {
    uint32_t others = cws_survivors(w) - 1;
    if (w->asking || others == 0 || w->job->is_static) {
        cws_wait(w, 0);
    } else if (w->pausing) {
        w->pausing = false;
        cws_wait(w, w->pause_ns);
    } else {
        w->victim = cws_survivor_after(w, 1 + next_random(w) % others);
        w->asking = true;
        cws_note(w, CWS_EVENT_REQUEST, w->victim);
        struct header request = {REQUEST, .window = latest_window(w), .misses = w->misses};
        cws_send_header(w, w->victim, &request, 0);
    }
}

void cws_hear_answer(struct worker *w, bool brings_work) {
    cws_note(w, brings_work ? CWS_EVENT_STEAL : CWS_EVENT_FAILURE, w->victim);
    w->asking = false;
    w->pausing = !brings_work;
    w->misses++;
    if (w->pause_ns < LONGEST_PAUSE_NS)
        w->pause_ns += w->pause_ns / PAUSE_GROWTH + FIRST_PAUSE_NS;
}

void cws_stop_backing_off(struct worker *w) {
    w->pausing = false;
    w->misses = w->pause_ns = 0;
}

void cws_give(struct worker *w, struct task *task, int to, enum kind kind, unsigned long count) {
    long end = task->own.end;
    task->own.end = (unsigned long)end - count;
    struct header loot = {kind, .senders_task = task->id, .window = task->window,
                          .begin = task->own.end, .end = end};
    cws_send_header(w, to, &loot, 0);
}

/* Half of what is left. An owner that has not begun keeps the odd item, or it could travel for
 * ever. */
static unsigned long spare(const struct worker *w, const struct task *task,
                           const struct header *request) {
    if (request->window < task->window)
        return 0;
    unsigned long left = cws_length(task->own.next, task->own.end);
    unsigned long half = task->own.next == task->own.begin ? left / 2 : left - left / 2;
    if (task->role != HEAD || request->misses >= DESPERATE_MISSES)
        return half;
    unsigned long share = cws_length(task->own.begin, task->goal) / cws_survivors(w);
    unsigned long has = cws_length(task->own.begin, task->own.end);
    return has <= share ? 0 : half < has - share ? half : has - share;
}

void cws_answer(struct worker *w, struct header request) {
    cws_reorder(&request, 0);
    bool same_attempt = request.call == w->call && request.losses == w->losses;
    unsigned long count = same_attempt && w->open ? spare(w, w->open, &request) : 0;
    if (count > 0) {
        cws_give(w, w->open, request.sender, LOOT, count);
        return;
    }
    request.kind = NOTHING; /* and still of the thief's attempt */
    int thief = request.sender;
    cws_reorder(&request, 0);
    cws_send(w, thief, LETTERS, &request, sizeof request);
}
