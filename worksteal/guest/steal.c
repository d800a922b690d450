/* The thief, and the victim's answer.

   A thief asks at random for as long as it meets busy cores. Then it asks its lifelines, which
   remember it, and sleeps until one of them has work again. So requests do not grow with the time
   for which cores are idle. The lifelines form a de Bruijn graph: core i wakes cores 3i to 3i + 2,
   modulo their number, and so reaches any other in a logarithmic number of steps. */
#include "worker.h"

/* One that is woken in vain, again and again, waits a little longer each time. */
enum { PAUSE_GROWTH = 4, FIRST_PAUSE_NS = 500, LONGEST_PAUSE_NS = 1000000 };

/* Work may still be spreading when a thief gives up, and then pile up away from its lifelines. So
   one that has met a busy core looks again a few times, each after twice as long. */
enum { SECOND_LOOKS = 8, SECOND_LOOK_NS = 1000 };

static uint32_t next_random(struct worker *w) {
    uint32_t x = (w->thief.random += 0x9e3779b9) ^ (uint32_t)w->id * 0x85ebca6b;
    x = (x ^ x >> 16) * 0x7feb352d;
    x = (x ^ x >> 15) * 0x846ca68b;
    return x ^ x >> 16;
}

/* Divided by LIFELINES, it gives the lifeline's index, and a place among that core's sleepers. */
static uint32_t edge(const struct worker *w, unsigned lifeline) {
    return w->index + lifeline * cws_survivors(w);
}

static int lifeline_core(const struct worker *w, unsigned lifeline) {
    return cws_survivor(w, edge(w, lifeline) / LIFELINES);
}

static uint32_t others(const struct worker *w) {
    return cws_survivors(w) - 1;
}

/* Patience ends with a few idle victims, or as many times all others if they are busy. So each core
   is asked about as often, whether few or most are thieves. On the smallest chips all other cores
   are lifelines. */
static uint32_t full_patience(const struct worker *w) {
    return cws_survivors(w) > LIFELINES ? w->job->schedule->idle_victims * others(w) : 0;
}

static bool is_asleep(const struct thief *thief) {
    return !thief->patience && !thief->wakers && !thief->unasked;
}

/* Until work comes to it, or it is told to start. */
void cws_reset_thief(struct worker *w) {
    cws_hold(&w->unit);
    w->sleeping = 0;
    cws_release(&w->unit);
    w->thief.patience = w->thief.wakers = w->thief.unasked = w->thief.second_looks = 0;
    w->thief.will_wake = w->thief.asking = 0;
    if (cws_is_lost(w, w->thief.victim))
        cws_give_up_request(w);
}

void cws_begin_stealing(struct worker *w) {
    struct thief *thief = &w->thief;
    if (w->job->is_static || others(w) == 0)
        return;
    thief->patience = full_patience(w);
    thief->wakers = 0, thief->unasked = ((1 << LIFELINES) - 1) & ~thief->will_wake;
    thief->second_looks = SECOND_LOOKS, thief->has_met_busy = false;
    thief->pause_ns = thief->wake_pause_ns = 0;
}

void cws_hear_wake(struct worker *w, int waker) {
    struct thief *thief = &w->thief;
    thief->pause_ns = thief->wake_pause_ns, thief->second_looks = SECOND_LOOKS;
    thief->patience = full_patience(w);
    for (unsigned lifeline = 0; lifeline < LIFELINES; lifeline++)
        thief->wakers |= (lifeline_core(w, lifeline) == waker) << lifeline;
    thief->will_wake &= ~thief->wakers;
}

static int choose_victim(struct worker *w, struct header *request) {
    struct thief *thief = &w->thief;
    thief->asking = 0;
    if (thief->patience && !thief->wakers)
        return cws_survivor_after(w, 1 + next_random(w) % others(w));
    if (thief->wakers && thief->wake_pause_ns < LONGEST_PAUSE_NS)
        thief->wake_pause_ns += thief->wake_pause_ns / PAUSE_GROWTH + FIRST_PAUSE_NS;
    unsigned candidates = thief->wakers ? thief->wakers : thief->unasked, lifeline = 0;
    while (!(candidates >> lifeline & 1))
        lifeline++;
    thief->asking = 1 << lifeline;
    thief->wakers &= ~thief->asking, thief->unasked &= ~thief->asking;
    request->lifeline = 1 + edge(w, lifeline) % LIFELINES;
    return lifeline_core(w, lifeline);
}

static bool looks_again(struct worker *w) {
    struct thief *thief = &w->thief;
    if (!thief->has_met_busy || thief->second_looks == 0)
        return false;
    thief->has_met_busy = false;
    thief->pause_ns = SECOND_LOOK_NS << (SECOND_LOOKS - thief->second_looks--);
    thief->patience = full_patience(w);
    return thief->patience > 0;
}

void cws_ask(struct worker *w, uint32_t window) {
    struct thief *thief = &w->thief;
    if (thief->victim != NOBODY || (is_asleep(thief) && !looks_again(w))) {
        cws_wait(w, 0);
        return;
    }
    if (thief->pause_ns > 0) {
        if (cws_wait(w, thief->pause_ns))
            thief->pause_ns = 0;
        return;
    }
    struct header request = {REQUEST, .window = window};
    int victim = choose_victim(w, &request);
    if (victim == w->id)
        return;
    thief->victim = victim;
    cws_note(w, CWS_EVENT_REQUEST, victim);
    cws_send_header(w, victim, &request, 0);
}

static void close_request(struct worker *w, int event) {
    cws_note(w, event, w->thief.victim);
    w->thief.victim = NOBODY;
}

void cws_give_up_request(struct worker *w) {
    if (w->thief.victim != NOBODY)
        close_request(w, CWS_EVENT_FAILURE);
}

bool cws_hear_answer(struct worker *w, const struct header *answer) {
    struct thief *thief = &w->thief;
    close_request(w, answer->kind == LOOT ? CWS_EVENT_STEAL : CWS_EVENT_FAILURE);
    if (answer->kind == NOTHING && !answer->yes)
        thief->will_wake |= thief->asking;
    thief->has_met_busy |= answer->yes;
    uint32_t cost = answer->yes ? 1 : others(w);
    thief->patience -= cost < thief->patience ? cost : thief->patience;
    return answer->kind == LOOT;
}

void cws_wake_sleepers(struct worker *w) {
    for (unsigned place = 0; w->sleeping; place++, w->sleeping >>= 1)
        if (w->sleeping & 1)
            cws_send_header(w, w->sleepers[place], &(struct header){.kind = WAKE}, 0);
}

static void answer_thief(struct worker *w, struct header *request) {
    bool same_attempt = w->job && request->call == w->call && request->losses == w->losses;
    if (same_attempt && w->job->schedule->lend(w, request))
        return;
    if (same_attempt && request->lifeline) {
        w->sleepers[request->lifeline - 1] = request->sender;
        w->sleeping |= 1 << (request->lifeline - 1);
    }
    cws_reply(w, request, NOTHING, w->busy);
}

void cws_answer(struct worker *w, struct header message) {
    cws_reorder(&message, 0);
    if (message.kind == REQUEST)
        answer_thief(w, &message);
    else if (w->job && message.call == w->call)
        w->job->schedule->overhear(w, &message);
}

unsigned cws_hear_alarm(struct worker *w) {
    return w->job && w->job->schedule->alarm ? w->job->schedule->alarm(w) : 0;
}
