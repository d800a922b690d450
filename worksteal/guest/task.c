/* Taking on a range, and running its own part. */
#include "range.h"

#include <limits.h>
#include <stdlib.h>

struct task *cws_new_task(struct worker *w, enum role role, const struct header *range) {
    const struct worksteal_operation *operation = &w->job->operation;
    struct task *task = cws_allocate(sizeof *task + operation->words * sizeof *task->value);
    *task = (struct task){
        .next = w->tasks,
        .role = role,
        .id = role == ROOT ? 0 : ++w->last_task_id,
        .parent = range->sender,
        .parents_id = range->senders_task,
        .window = range->window,
        .first = range->begin,
        .last = range->end,
        .reach = range->begin,
        .goal = range->end,
        .team = 1,
        .unscanned = 1,
    };
    cws_copy(w, task->value, operation->identity);
    return w->tasks = task;
}

struct task *cws_find_task(struct worker *w, uint32_t id) {
    struct task *task = w->tasks;
    while (task->id != id)
        task = task->next;
    return task;
}

void cws_free_task(struct worker *w, struct task *task) {
    struct task **link = &w->tasks;
    while (*link != task)
        link = &(*link)->next;
    *link = task->next;
    while (task->results)
        free(cws_pop(&task->results));
    cws_free_letters(task->joined);
    free(task);
}

void cws_make_ready(struct worker *w, struct task *task) {
    if (task->role == HEAD)
        w->job->prefix->open_window(w, task);
    task->own.begin = task->own.next = task->reach;
    task->own.end = task->goal, task->own.over = false;
    task->next_ready = w->ready, w->ready = task;
}

void cws_adopt(struct worker *w, const struct header *range, const worksteal_word *carry) {
    bool is_gap = range->kind == GAP;
    struct task *task = cws_new_task(w, is_gap && w->job->prefix ? HEAD : FOLD, range);
    if (task->role == HEAD)
        cws_copy(w, task->value, carry);
    cws_note(w, CWS_EVENT_TASK, 0);
    cws_make_ready(w, task);
    task->team = range->team;
    if (!is_gap || w->job->is_static)
        cws_deal(w, task);
}

/* Reserves log2 of what is left, but no more than a core's share, and runs that, until the core is
   disturbed or nothing is left. It is inlined for a loop and for a fold, since it is all that a
   lone core pays. */
static inline __attribute__((always_inline)) bool
run_chunks(struct worker *w, struct task *task, worksteal_body *body, worksteal_fold *fold) {
    void *context = w->job->operation.context;
    unsigned long count = 0, holds_down_to = ULONG_MAX;
    unsigned logarithm = 0;
    for (unsigned long all = cws_length(task->own.next, task->last); all > 1; all /= 2)
        logarithm++;
    long next = task->own.next;
    do {
        long begin = next;
        cws_hold(&w->unit);
        unsigned long left = cws_length(begin, task->own.end);
        if (__builtin_expect(left <= holds_down_to, 0)) {
            if (left == 0) {
                cws_release(&w->unit);
                return true;
            }
            while (left >> logarithm == 0)
                logarithm--;
            count = logarithm ? logarithm : 1, holds_down_to = (1UL << logarithm) - 1;
            if (task->team > 1 && count > cws_own_share(task))
                count = cws_own_share(task);
        }
        task->own.next = next = begin + count;
        cws_release(&w->unit);
        if (body)
            body(begin, next, context);
        else
            fold(task->value, begin, next, context);
    } while (!cws_disturbed(&w->unit));
    return false;
}

static bool run_own_part(struct worker *w, struct task *task) {
    worksteal_body *body = w->job->body;
    worksteal_fold *fold = task->role == FOLD ? w->job->operation.fold : w->job->operation.scan;
    cws_mark(w, CWS_MARKER_WORK, body ? (uintptr_t)body : (uintptr_t)fold);
    bool over = body ? run_chunks(w, task, body, NULL) : run_chunks(w, task, NULL, fold);
    cws_mark(w, CWS_MARKER_WORK, 0);
    if (over)
        cws_remember(w, task);
    cws_begin_stealing(w);
    return task->own.over = over;
}

void cws_open(struct worker *w, struct task *task) {
    cws_hold(&w->unit);
    w->open = task, w->busy = task != NULL;
    bool is_undealt = task && task->team > 1;
    if (task && cws_length(task->own.next, task->own.end) > 1)
        cws_wake_sleepers(w);
    cws_release(&w->unit);
    if (is_undealt)
        cws_set_alarm(w);
}

/* Others wait for the result of a fold. The backlog comes before a head, since no thief can help
   with it. */
bool cws_run_a_task(struct worker *w) {
    if (!w->open && w->ready) {
        cws_open(w, w->ready);
        w->ready = w->ready->next_ready;
    }
    struct task *task = w->open;
    if (w->backlog && (!task || task->role == HEAD))
        task = w->backlog;
    if (!task || !run_own_part(w, task))
        return task != NULL;
    if (task == w->backlog) {
        w->backlog = task->next_ready;
        w->job->prefix->count_scanned(w, task);
    } else {
        cws_open(w, NULL);
        task->reach = task->own.next;
        cws_join(w, task);
    }
    return true;
}
