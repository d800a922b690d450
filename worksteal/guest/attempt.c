/* An attempt at a call lasts until a core is lost. Then all survivors drop their tasks, and report
   the parts that they have run themselves to a new starter, which deals out the gaps between them.
 */
#include "worker.h"

#include <stdlib.h>

int cws_survivor(const struct worker *w, uint32_t index) {
    int core = index % cws_survivors(w);
    for (uint32_t i = 0; i < w->losses && w->lost[i] <= core; i++)
        core++;
    return core;
}

int cws_survivor_after(const struct worker *w, uint32_t steps) {
    uint32_t lost_before = 0;
    while (lost_before < w->losses && w->lost[lost_before] < w->id)
        lost_before++;
    return cws_survivor(w, w->id - lost_before + steps);
}

static void learn_losses(struct worker *w, uint32_t losses) {
    if (losses == w->losses)
        return;
    int *lost = cws_allocate(losses * sizeof *lost);
    for (uint32_t known = 0; known < losses; known++) {
        int core = known < w->losses ? w->lost[known] : cws_lost(known);
        uint32_t place = known;
        for (; place > 0 && lost[place - 1] > core; place--)
            lost[place] = lost[place - 1];
        lost[place] = core;
    }
    free(w->lost);
    w->lost = lost;
    cws_hold(&w->unit);
    w->losses = losses;
    cws_release(&w->unit);
}

/* In a prefix only what is scanned counts, and its value is the carry of what follows. */
void cws_remember(struct worker *w, const struct task *task) {
    if (task->own.begin == task->own.next || (w->job->is_prefix && task->role == FOLD))
        return;
    struct letter *part = cws_new_letter(w->job->operation.words);
    part->header = (struct header){RESULT, .begin = task->own.begin, .end = task->own.next};
    cws_copy(w, part->value, task->value);
    part->next = w->finished, w->finished = part;
}

void cws_drop_tasks(struct worker *w) {
    cws_hold(&w->unit);
    w->open = NULL;
    cws_release(&w->unit);
    while (w->tasks) {
        if (!w->tasks->own.over)
            cws_remember(w, w->tasks);
        cws_free_task(w, w->tasks);
    }
    w->ready = w->backlog = NULL;
    if (w->asking)
        cws_hear_answer(w, false);
    cws_stop_backing_off(w);
    w->last_task_id = 0;
}

static void deal_gaps(struct worker *w, struct task *root) {
    struct letter *parts = root->results;
    const worksteal_word *carry = root->value;
    root->results = NULL;
    uint32_t dealt = 0;
    for (long reach = root->first; reach != root->last;) {
        struct letter *part = parts ? cws_pop(&parts) : NULL;
        struct header gap = {GAP, .begin = reach, .end = part ? part->header.begin : root->last};
        if (gap.begin != gap.end)
            cws_send_value(w, cws_survivor_after(w, dealt++), gap, carry);
        if (!part)
            break;
        reach = part->header.end, carry = part->value;
        cws_push(&root->results, part);
    }
    root->own.over = true;
    cws_join(w, root);
}

void cws_count_report(struct worker *w) {
    if (--w->missing_reports == 0)
        deal_gaps(w, cws_find_task(w, 0));
}

void cws_begin_attempt(struct worker *w, uint32_t losses) {
    cws_drop_tasks(w);
    learn_losses(w, losses);
    int starter = cws_survivor(w, w->call - 1);
    if (starter == w->id) {
        cws_new_task(w, ROOT, &(struct header){.begin = w->job->begin, .end = w->job->end});
        w->missing_reports = cws_survivors(w);
    }
    if (losses != w->agreed_losses) {
        for (const struct letter *part = w->finished; part; part = part->next)
            cws_send_value(w, starter, part->header, part->value);
        cws_send_header(w, starter, &(struct header){.kind = REPORTED}, 0);
    } else if (starter == w->id) {
        deal_gaps(w, w->tasks);
    }
}
