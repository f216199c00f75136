#include "trace/merged.h"

#include "trace/nest.h"

/* The next state of one track. */
typedef struct {
    const Track *track;
    int order;
    size_t row;
    Time start, span;
} Head;

/* A heap, with the state that comes first on top. */
typedef ARRAY(Head) Heads;

typedef struct {
    Derivation *derivation;
    TypeId type;
    Work *work;
    Nest *nests; /* by worker */
} Merging;

static bool comes_before(const Head *a, const Head *b)
{
    if (a->start != b->start)
        return a->start < b->start;
    if (a->span != b->span)
        return a->span > b->span;
    return a->order != b->order ? a->order < b->order : a->track->type < b->track->type;
}

static void sink(Heads *heads, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < heads->count; at = child) {
        child += child + 1 < heads->count && comes_before(&heads->at[child + 1], &heads->at[child]);
        if (!comes_before(&heads->at[child], &heads->at[at]))
            return;
        Head lower = heads->at[at];
        heads->at[at] = heads->at[child];
        heads->at[child] = lower;
    }
}

static Head head_at(const Track *track, int order, size_t row)
{
    return (Head){track, order, row, state_start(track, row), state_recorded_span(track, row)};
}

static Heads heads_of(const Trace *trace, LaneId lane)
{
    Heads heads = {0};
    EACH (entry, trace->lanes.at[lane].tracks) {
        int order = trace_type(trace, entry->type)->merge_order;
        if (order && entry->track->rows.count)
            *PUSH(heads) = head_at(entry->track, order, 0);
    }
    for (size_t at = heads.count / 2; at--;)
        sink(&heads, at);
    return heads;
}

static void add_state(Nest *nest, const Head *head)
{
    const Track *from = head->track;
    Name name = state_name(from, head->row);
    Entry entry = {head->start,
                   name,
                   name,
                   0,
                   state_status(from, head->row),
                   series_bytes(&from->rows, head->row)};
    Time end = head->start + head->span;
    /* Those that it crosses keep their length. */
    for (size_t i = nest->stack.count; i-- && nest->stack.at[i].until < end;)
        if (nest->stack.at[i].until > head->start)
            nest->track->longest =
                MAX(nest->track->longest,
                    nest->stack.at[i].until - nest->stack.at[i].values[STATE_START]);
    if (entry.flags == STATUS_OPEN)
        nest->track->last_open = nest->track->rows.count;
    nest_interval(nest, &entry, end, NO_PLACE);
}

static void merge_lane(void *context, size_t lane, size_t worker)
{
    const Merging *merging = context;
    const Trace *trace = merging->derivation->trace;
    Nest *nest = &merging->nests[worker];
    Heads heads = heads_of(trace, (LaneId)lane);
    if (!heads.count)
        return;
    nest_begin(nest, derivation_add_track(merging->derivation, worker, (LaneId)lane, merging->type,
                                          STATE_COLUMNS));
    for (size_t done = 0; heads.count && !nest->too_deep && work_step(merging->work, done);
         done++) {
        Head *head = heads.at;
        add_state(nest, head);
        *head = head->row + 1 < head->track->rows.count
                    ? head_at(head->track, head->order, head->row + 1)
                    : heads.at[--heads.count];
        sink(&heads, 0);
    }
    nest_end(nest, trace->end);
    free(heads.at);
}

bool merged_make(Derivation *derivation, TypeId type, Work *work)
{
    const Trace *trace = derivation->trace;
    Merging merging = {derivation, type, work, NEW(Nest, work->jobs)};
    uint64_t rows = 0;
    EACH (lane, trace->lanes)
        EACH (entry, lane->tracks)
            rows += trace_type(trace, entry->type)->merge_order ? entry->track->rows.count : 0;
    work_begin(work, rows);
    work_all(work, trace->lanes.count, merge_lane, &merging);
    bool too_deep = false;
    for (size_t worker = 0; worker < work->jobs; worker++) {
        too_deep |= merging.nests[worker].too_deep;
        nest_free(&merging.nests[worker]);
    }
    free(merging.nests);
    return !too_deep;
}
