// Running a planned collective: to its end, in the background, or at each start of a request.
#include "../datatypes/derive.h"
#include "phases.h"

#include <stdlib.h>

static void begin(struct collective *c) {
    c->phase = c->resume = c->queued = c->completed = 0;
    c->error = MPI_SUCCESS;
    c->transfers = c->inline_transfers;
    c->inline_used = 0;
    struct comm *comm = c->comm;
    if (!c->announced) {
        mpip_set(&c->agreement.context, c->envelope.context);
        mpip_set(&c->agreement.leader, comm->all->runs[0].core);
        mpip_set(&c->agreement.members, comm->all->size);
        mpip_set(&c->agreement.sequence, comm->sequence);
        mpip_set_address(&c->agreement.operation,
                         c->operation && !c->across ? c->operation->name : NULL);
        cmpi_begin_note(&c->note, CMPI_NOTE_COLLECTIVE, &c->agreement, sizeof c->agreement);
        comm->sequence++;
    }
}

// Tells whether the collective has ended.
static bool proceed(struct collective *c) {
    for (; c->phase < c->phase_count; c->phase++, c->resume = 0)
        if (!c->phases[c->phase](c))
            return false;
    if ((c->queued > 0 || !c->announced) && !cmpi_exchange(c))
        return false;
    if (c->scratch)
        cmpi_free_scratch(c);
    return true;
}

typedef void type_action(const struct datatype *type);

static void visit_layout(const struct layout *layout, type_action *act) {
    if (layout->data.type)
        act(layout->data.type);
    for (int i = 0; i < layout->type_count; i++)
        if (layout->counts[i] > 0)
            act(cmpi_known_type(layout->types[i]));
}

// The user may free types and operations while a non-blocking call uses them.
static void visit_types(const struct collective *c, type_action *act) {
    if (c->input.type)
        act(c->input.type);
    if (c->output.type)
        act(c->output.type);
    if (c->has_layouts) {
        visit_layout(&c->send, act);
        visit_layout(&c->receive, act);
    }
}

static void retain_type(const struct datatype *type) {
    cmpi_retain(&type->object);
}

static struct collective *copy_plan(const struct collective *plan) {
    struct collective *c = cmpi_resize(NULL, 1, sizeof *c);
    *c = *plan;
    visit_types(c, retain_type);
    if (c->operation)
        cmpi_retain(&c->operation->object);
    return c;
}

static void drop_plan(struct collective *c) {
    visit_types(c, cmpi_release_type);
    if (c->operation)
        cmpi_release_operation(c->operation);
    free(c);
}

static void end_in_background(struct collective *c) {
    c->request->error = c->error;
    cmpi_complete_request(c->request);
    drop_plan(c);
}

static bool advance(void) {
    const struct scope *scope = cmpi.scope;
    bool moved = false;
    for (struct collective **link = &cmpi.collectives, *c; (c = *link);) {
        cmpi.scope = &c->comm->scope;
        bool resumes = cmpi_end_round(c);
        moved |= resumes;
        if (resumes && proceed(c)) {
            *link = c->next;
            end_in_background(c);
        } else {
            link = &c->next;
        }
    }
    cmpi.scope = scope;
    return moved;
}

static void run_in_background(const struct collective *plan, struct request *request) {
    struct collective *c = copy_plan(plan);
    c->request = request;
    begin(c);
    if (proceed(c)) {
        end_in_background(c);
    } else {
        c->next = cmpi.collectives;
        cmpi.collectives = c;
        cmpi_advance_collectives = advance;
        cmpi_forbid_plain();
    }
}

void cmpi_launch_in_background(const struct collective *draft) {
    run_in_background(draft,
                      cmpi_new_local_request(COLLECTIVE, draft->comm, draft->result_request));
}

static void start(struct request *request) {
    run_in_background(request->plan, request);
}

// Ranks may start their requests in different orders. So the plan takes its turn among the
// communicator's calls now, and all of its runs have that turn's tag.
void cmpi_launch_at_each_start(const struct collective *draft) {
    struct request *request = cmpi_new_request(COLLECTIVE, draft->comm, cmpi_bytes(NULL, 0));
    request->persistent = true;
    request->plan = copy_plan(draft);
    request->start = start;
    request->drop_plan = drop_plan;
    *draft->result_request = request->object.handle;
    begin(request->plan);
    cmpi_exchange(request->plan); // of nothing but the agreement
}

void (*cmpi_launcher)(const struct collective *draft);

int cmpi_launch(struct collective *c) {
    if (c->result_request != BLOCKING) {
        cmpi_launcher(c);
        return MPI_SUCCESS;
    }
    begin(c);
    proceed(c);
    return c->error;
}
