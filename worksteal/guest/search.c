/* The schedule of a tree. */
#include "tree.h"

#include <stdlib.h>

static const struct news no_news = {INT64_MAX, false};

void cws_forget_work(struct worker *w) {
    struct search *s = w->search;
    cws_empty_pool(w);
    cws_copy_words(s->value, w->job->tree->identity, w->job->tree->words);
    s->own = no_news;
}

static void new_search(struct worker *w) {
    const struct worksteal_tree *tree = w->job->tree;
    struct search *s = cws_allocate(sizeof *s);
    *s = (struct search){
        .pool = {cws_allocate(sizeof(struct header)), .stride = 1 + tree->task_words,
                 .capacity = POOL_START, .forgetful = !CWS_LOSES_CORES},
        .recovery.claim_from = NOBODY,
        .current = cws_allocate((tree->task_words + tree->words + w->job->operation.words) *
                                sizeof *s->current),
    };
    s->value = s->current + tree->task_words, s->total = s->value + tree->words;
    cws_hold(&w->unit);
    w->search = s;
    cws_forget_work(w);
    cws_release(&w->unit);
}

static void free_search(struct worker *w) {
    struct search *s = w->search;
    w->search = NULL;
    cws_drop_credits(&s->recovery);
    free(s->pool.words);
    free(s->current);
    free(s);
}

static void set_phase(struct worker *w, enum phase phase) {
    cws_hold(&w->unit);
    w->search->phase = phase, w->busy = false;
    cws_release(&w->unit);
}

static void stop(struct worker *w) {
    if (w->search)
        set_phase(w, REPORTED);
}

/* News from a lost core must be found again, with the value that went with it. */
static void begin(struct worker *w) {
    if (!w->search)
        new_search(w);
    struct search *s = w->search;
    s->known = no_news, s->is_over = false;
    s->is_engaged = true, s->parent = w->above, s->missing_receipts = w->below;
    s->missing_totals = w->below + 1;
    s->total[TOTAL_BOUND].i = INT64_MAX;
    s->total[TOTAL_CANCELLED].u = s->total[TOTAL_UNCLAIMED].u = 0;
    cws_copy_words(s->total + TOTAL_VALUE, w->job->tree->identity, w->job->tree->words);
    cws_settle_with_the_lost(w);
}

static void start(struct worker *w) {
    cws_publish();
    struct header start = {.kind = START};
    cws_plan_recovery(w, &start);
    cws_send_to_all(w, &start);
}

static void add_to_total(struct worker *w, struct news news, uint32_t unclaimed,
                         const worksteal_word *value) {
    worksteal_word *total = w->search->total;
    if (news.bound < total[TOTAL_BOUND].i)
        total[TOTAL_BOUND].i = news.bound;
    total[TOTAL_CANCELLED].u |= news.cancelled, total[TOTAL_UNCLAIMED].u += unclaimed;
    cws_combine(w, total + TOTAL_VALUE, value);
    if (--w->search->missing_totals > 0)
        return;
    if (w->above == NOBODY)
        cws_announce(w, total);
    else
        cws_send_value(w, w->above, &(struct header){.kind = SUBTOTAL}, total);
}

static void send_receipt(struct worker *w, int to) {
    cws_send_header(w, to, &(struct header){.kind = RECEIPT}, 0);
}

static void take_loot(struct worker *w, const struct letter *loot) {
    struct search *s = w->search;
    cws_note(w, CWS_EVENT_TASK, 0);
    cws_take_loot(w, loot);
    if (loot->header.losses < w->losses)
        return; /* each attempt counts its own receipts */
    if (s->is_engaged)
        send_receipt(w, loot->header.sender);
    else
        s->is_engaged = true, s->parent = loot->header.sender;
}

static bool obey(struct worker *w, struct letter *letter) {
    struct search *s = w->search;
    const worksteal_word *total = letter->value;
    switch (letter->header.kind) {
    case START:
        s->start = letter->header;
        set_phase(w, STARTING);
        cws_send_credits(w);
        break;
    case CREDITS:
        cws_take_credits(w, letter);
        return true;
    case VERDICT:
        cws_hear_verdict(w, &letter->header);
        break;
    case LOOT:
        take_loot(w, letter);
        break;
    case RECEIPT:
        cws_hold(&w->unit);
        s->missing_receipts--;
        cws_release(&w->unit);
        break;
    case COLLECT:
        s->is_over = true;
        break;
    case SUBTOTAL:
        add_to_total(w, (struct news){total[TOTAL_BOUND].i, total[TOTAL_CANCELLED].u},
                     total[TOTAL_UNCLAIMED].u, total + TOTAL_VALUE);
        break;
    }
    return false;
}

/* Makes the newest task the current one, since what it spawns takes its place. */
static inline bool pop_task(struct worker *w, struct search *s) {
    struct pool *pool = &s->pool;
    cws_hold(&w->unit);
    bool has_task = w->busy = pool->top > pool->bottom && !s->known.cancelled;
    if (has_task) {
        size_t stride = pool->stride;
        const worksteal_word *entry = pool->words + (pool->top -= stride);
        worksteal_word *current = s->current;
        for (size_t i = 1; i < stride; i++)
            current[i - 1] = entry[i];
    }
    cws_release(&w->unit);
    return has_task;
}

static bool run_tasks(struct worker *w) {
    struct search *s = w->search;
    if (!pop_task(w, s))
        return false;
    /* Even with no task to spare: where one core has found work, others may. */
    cws_hold(&w->unit);
    cws_wake_sleepers(w);
    cws_release(&w->unit);
    const struct worksteal_tree *tree = w->job->tree;
    cws_mark(w, CWS_MARKER_WORK, (uintptr_t)tree->visit);
    s->is_visiting = true;
    while (!s->recovery.credits || !cws_claim(w)) {
        tree->visit(s->value, s->current, tree->context);
        if (cws_disturbed(&w->unit) || !pop_task(w, s))
            break;
    }
    s->is_visiting = false;
    cws_mark(w, CWS_MARKER_WORK, 0);
    cws_begin_stealing(w);
    return true;
}

static void look_for_tasks(struct worker *w) {
    struct search *s = w->search;
    cws_hold(&w->unit);
    bool is_cancelled = s->known.cancelled, is_owed = s->missing_receipts > 0;
    cws_release(&w->unit);
    if (is_cancelled) {
        cws_wait(w, 0);
        return;
    }
    if (s->is_engaged && !is_owed) {
        s->is_engaged = false;
        if (s->parent == NOBODY)
            cws_send_to_all(w, &(struct header){.kind = COLLECT});
        else
            send_receipt(w, s->parent);
    }
    cws_ask(w, 0);
}

static void step(struct worker *w) {
    struct search *s = w->search;
    if (s->phase == STARTING && cws_finish_recovery(w)) {
        set_phase(w, RUNNING);
        cws_spread_news(w);
        cws_begin_stealing(w);
    } else if (s->phase != RUNNING || s->recovery.claim_from != NOBODY) {
        cws_wait(w, 0);
    } else if (s->is_over) {
        set_phase(w, COLLECTED);
        add_to_total(w, s->own, s->recovery.unclaimed, s->value);
    } else if (!run_tasks(w)) {
        look_for_tasks(w);
    }
}

static void overhear(struct worker *w, struct header *message) {
    if (message->kind == CLAIM)
        cws_judge_claim(w, message);
    else if (message->losses == w->losses)
        cws_hear_news(w, (struct news){message->begin, message->yes});
}

const struct schedule cws_tree_schedule = {
    .idle_victims = 3,
    .stop = stop,
    .begin = begin,
    .start = start,
    .obey = obey,
    .step = step,
    .end = free_search,
    .lend = cws_lend_tasks,
    .overhear = overhear,
};
