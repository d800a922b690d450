/* The schedule of a range. At the start of an attempt all survivors drop their tasks, and send the
   starter the parts that they have run themselves, if any. It deals out the gaps between them. */
#include "range.h"

#include <stdlib.h>

/* In a prefix only what is scanned counts, and its value is the carry of what follows. */
void cws_remember(struct worker *w, const struct task *task) {
    if (task->own.begin == task->own.next || (w->job->prefix && task->role == FOLD))
        return;
    struct letter *part = cws_new_letter(w->job->operation.words);
    part->header = (struct header){PART, .begin = task->own.begin, .end = task->own.next};
    cws_copy(w, part->value, task->value);
    part->next = w->finished, w->finished = part;
}

static void drop_tasks(struct worker *w) {
    cws_open(w, NULL);
    while (w->tasks) {
        if (!w->tasks->own.over)
            cws_remember(w, w->tasks);
        cws_free_task(w, w->tasks);
    }
    w->ready = w->backlog = NULL;
    w->last_task_id = w->received_parts = 0;
}

static void send_parts(struct worker *w) {
    if (w->id == w->starter)
        cws_new_task(w, ROOT, &(struct header){.begin = w->job->begin, .end = w->job->end});
    for (const struct letter *part = w->finished; part; part = part->next, w->report.parts++)
        cws_send_value(w, w->starter, &part->header, part->value);
}

static void deal_gap(struct worker *w, int to, struct header *gap, const worksteal_word *carry) {
    gap->sender = w->id;
    if (to == w->id)
        cws_adopt(w, gap, carry);
    else
        cws_send_value(w, to, gap, carry);
}

/* The whole range is for all cores to share. Of many gaps each has one owner, and thieves. */
static void deal_gaps(struct worker *w, struct task *root) {
    struct letter *parts = root->results;
    bool is_for_all = !parts || w->job->is_static;
    const worksteal_word *carry = root->value;
    root->results = NULL;
    uint32_t dealt = 0;
    for (long reach = root->first; reach != root->last;) {
        struct letter *part = parts ? cws_pop(&parts) : NULL;
        struct header gap = {GAP, .team = is_for_all ? cws_survivors(w) : 1, .begin = reach,
                             .end = part ? part->header.begin : root->last};
        if (gap.begin != gap.end)
            deal_gap(w, cws_survivor_after(w, dealt++), &gap, carry);
        if (!part)
            break;
        reach = part->header.end, carry = part->value;
        cws_push(&root->results, part);
    }
    if (!is_for_all)
        cws_send_to_all(w, &(struct header){.kind = START});
    root->own.over = true;
    cws_join(w, root);
}

static void deal_if_all_is_in(struct worker *w) {
    if (w->missing_reports > 0 || w->received_parts != w->report.parts)
        return;
    cws_publish();
    deal_gaps(w, cws_find_task(w, 0));
}

static bool obey(struct worker *w, struct letter *letter) {
    const struct header *header = &letter->header;
    if (header->losses < w->losses)
        return false; /* loot that is part of a gap by now */
    if (header->kind == START) {
        cws_begin_stealing(w);
        return false;
    }
    if (header->kind == LOOT || header->kind == BLOCK || header->kind == GAP) {
        cws_adopt(w, header, letter->value);
        return false;
    }
    struct task *task = cws_find_task(w, header->task);
    switch (header->kind) {
    case RESULT:
        cws_push(&task->results, letter);
        cws_join(w, task);
        return true;
    case PART:
        cws_push(&task->results, letter);
        w->received_parts++;
        deal_if_all_is_in(w);
        return true;
    case CARRY:
        w->job->prefix->take_carry(w, task, letter->value);
        return false;
    default:
        w->job->prefix->count_scanned(w, task);
        return false;
    }
}

static void step(struct worker *w) {
    if (!cws_run_a_task(w))
        cws_ask(w, w->job->prefix ? w->job->prefix->latest_window(w) : 0);
}

static void forget_parts(struct worker *w) {
    cws_free_letters(w->finished);
    w->finished = NULL;
}

const struct schedule cws_range_schedule = {
    .idle_victims = 1, /* all have had equal blocks, so an idle core means that little is left */
    .stop = drop_tasks,
    .begin = send_parts,
    .start = deal_if_all_is_in,
    .obey = obey,
    .step = step,
    .end = forget_parts,
    .lend = cws_lend_range,
    .alarm = cws_deal_if_it_pays,
};
