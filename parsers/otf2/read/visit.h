/* One thread's pass over the records of one location. It is what the library's callbacks get. */
#pragma once

#include "parsers/otf2/read/archive.h"
#include "parsers/otf2/read/postings.h"

#define NEVER INT64_MIN

typedef struct {
    Time time, posted; /* it is NEVER if the location has not posted it */
    uint64_t bytes, request;
    uint32_t sender, comm, tag, line;
} Receive;

typedef struct {
    Archive *archive;
    Location *location;
    Batch *batch;
    Clock clock; /* the archive's, at hand */
    LaneId lane;
    bool has_attributes, is_device;
    Time now, first;
    Buffer bytes; /* of the record that is being made */

    /* frames.c */
    Draft *regions;   /* once the lane has some */
    bool is_direct;   /* none of them is in the batch, so the next can be nested at once */
    Name outermost;   /* the region that holds all that are open */
    size_t recursion; /* how many of those have its name */
    size_t outermost_count;
    Time call_entry;       /* of the MPI call that it is in, or NEVER */
    Buffer closing;        /* extra fields for the next exit */
    int64_t collective;    /* for the same; see state_collective */
    bool posts_collective; /* the call that it is in, by `request` */
    uint64_t request;
    size_t open_collectives; /* whose exits wait in the batch for their communicators */

    /* teams.c */
    size_t forks, teams; /* that it is in */
    bool is_worker;      /* it works only in teams that others fork */
    Time idle_since, lock_asked;

    /* event_types.c */
    Time last_event, flush_end;

    /* halves.c */
    Postings postings;
    ARRAY(Receive) receives; /* that are not yet in the location's series */
    OTF2_CommRef comm_id;
    Comm *comm; /* with that id, which was the last one needed */

    Dict totals; /* metrics.c: the last value of each */
} Visit;

/* The parameters that every callback for an event begins with. */
#define EVENT_HEAD \
    OTF2_LocationRef location_id __attribute__((unused)), OTF2_TimeStamp stamp, uint64_t position, \
        void *context, OTF2_AttributeList *attributes __attribute__((unused))

/* Begins such a callback: declares `visit`, and leaves if the record has no usable time. */
#define BEGIN_EVENT() \
    Visit *visit = context; \
    if (RARELY(!visit_begin_record(visit, stamp, position))) \
    return OTF2_CALLBACK_SUCCESS

#define ON_EVENT(callbacks, record, callback) \
    OTF2_EvtReaderCallbacks_Set##record##Callback(callbacks, callback)

PRINTF(3) void visit_problem(Visit *visit, ProblemKind kind, const char *format, ...);
/* For visit_begin_record. */
bool visit_begin_odd_record(Visit *visit, OTF2_TimeStamp stamp);

/* A record's place is its file and its number there. */
static inline bool visit_begin_record(Visit *visit, OTF2_TimeStamp stamp, uint64_t position)
{
    visit->batch->line = (uint32_t)position;
    uint64_t steps = stamp - visit->clock.origin;
    Time time = clock_scale(&visit->clock, steps);
    if (RARELY(steps > visit->clock.longest || time < visit->now))
        return visit_begin_odd_record(visit, stamp);
    visit->now = time;
    return true;
}

static inline void visit_change(Visit *visit, TypeId type, Operation operation, int64_t value,
                                int64_t detail, Text extras)
{
    int64_t values[RAW_COLUMNS] = {[RAW_TIME] = visit->now,
                                   [RAW_VALUE] = value,
                                   [RAW_DETAIL] = detail,
                                   [RAW_OPERATION] = operation};
    batch_add(visit->batch, RECORD_CHANGE, visit->lane, type, values, extras);
}

/* A state from then until now. */
void visit_interval(Visit *visit, TypeId type, Name name, Time from);
