/* One core's part in a call, whatever the call shares out. */
#ifndef CWS_WORKER_H
#define CWS_WORKER_H

#include "hardware.h"

enum { NOBODY = -1, LIFELINES = 3 };

/* What differs between ranges and trees. A program links only the schedules that it calls. */
struct schedule {
    uint32_t idle_victims; /* after which a thief stops asking at random */

    /* An attempt or the call is over: closes the core's work to thieves. */
    void (*stop)(struct worker *w);
    /* An attempt begins: adds to the core's report. */
    void (*begin)(struct worker *w);
    /* At the starter, once all have reported. */
    void (*start)(struct worker *w);
    /* Acts on a letter, and tells whether something has kept it. */
    bool (*obey)(struct worker *w, struct letter *letter);
    /* Works until the core is disturbed, or else asks for work or waits. */
    void (*step)(struct worker *w);
    /* Frees what the call has kept. */
    void (*end)(struct worker *w);

    /* The rest runs in the interrupt handler, so it cannot use the heap. */

    /* Sends a thief loot, if there is some to spare. */
    bool (*lend)(struct worker *w, const struct header *request);
    /* Takes any other message of this call. It may be NULL, as may alarm. */
    void (*overhear)(struct worker *w, struct header *message);
    unsigned (*alarm)(struct worker *w);
};

enum shape { LOOP, PRODUCT, PREFIX, TREE };

struct job {
    long begin, end;
    enum shape shape;
    bool is_static;
    const struct schedule *schedule;
    struct worksteal_operation operation;
    worksteal_body *body; /* of a loop, which is a product of values with no words */
    const struct prefix *prefix;
    const struct worksteal_tree *tree;
    const worksteal_word *root;
};

struct thief {
    int victim;        /* whose answer it awaits */
    uint32_t patience; /* for asking at random */
    /* Sets of lifelines: that have woken it, that it has yet to ask, that it asks now, and that
       were idle and so need not be asked again. */
    uint8_t wakers, unasked, asking, will_wake;
    uint8_t second_looks;
    bool has_met_busy;
    uint32_t pause_ns; /* before its next request */
    uint32_t wake_pause_ns, random;
};

struct worker {
    struct unit unit;
    int id, cores;

    /* What the interrupt handler uses. */
    const struct job *job;
    uint32_t call, losses;
    bool busy;
    uint8_t sleeping; /* a bit for each of the sleepers */
    int sleepers[LIFELINES];
    struct task *open;     /* of a range */
    struct search *search; /* of a tree */

    struct letter *outgoing; /* room for one value */
    struct letter *early;    /* letters for later calls, the newest first */
    struct letter *done;     /* the one that ends the call */
    struct thief thief;

    /* The attempt. */
    int *lost;      /* in rising order */
    uint32_t index; /* among the survivors */
    int starter, above;
    uint32_t below, missing_reports;
    struct header report;

    /* The rest is for ranges. */
    struct task *tasks;
    struct task *ready, *backlog; /* those to open next, and those to scan again */
    struct letter *finished;      /* the parts that this core has run itself, with their values */
    uint32_t last_task_id, received_parts;
};

/* worksteal.c */
bool cws_is_in_call(void);
void *cws_allocate(size_t size);
void cws_call(const struct job *job, worksteal_word *result);

/* worker.c */
void cws_announce(struct worker *w, const worksteal_word *value);

/* message.c. Sending a header leaves it in the byte order of messages. */
void cws_send_header(struct worker *w, int to, struct header *header, size_t words);
void cws_send_value(struct worker *w, int to, const struct header *header,
                    const worksteal_word *value);
void cws_send_to_all(struct worker *w, struct header *header); /* a letter, for the sender too */
/* The answer is of the question's own attempt. */
void cws_reply(struct worker *w, struct header *question, enum kind kind, bool yes);

/* steal.c */
void cws_reset_thief(struct worker *w);
void cws_begin_stealing(struct worker *w);
void cws_ask(struct worker *w, uint32_t window);
bool cws_hear_answer(struct worker *w, const struct header *answer); /* true for loot */
void cws_give_up_request(struct worker *w);
void cws_hear_wake(struct worker *w, int waker);
void cws_wake_sleepers(struct worker *w); /* in a hold */

/* attempt.c */
int cws_survivor(const struct worker *w, uint32_t index);
bool cws_is_lost(const struct worker *w, int core);
void cws_begin_attempt(struct worker *w, uint32_t losses);
void cws_take_report(struct worker *w, const struct header *report);

static inline uint32_t cws_survivors(const struct worker *w) {
    return w->cores - w->losses;
}

static inline int cws_survivor_after(const struct worker *w, uint32_t steps) {
    return cws_survivor(w, w->index + steps);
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

static inline void cws_combine(const struct worker *w, worksteal_word *left,
                               const worksteal_word *right) {
    const struct worksteal_operation *operation = &w->job->operation;
    if (operation->combine)
        operation->combine(left, right, operation->context);
}

#endif
