/* What the halves of SimGrid's messages really stand for.
 *
 * A key is "source_destination_tag_serial", with ids of processes. SimGrid gives an end the key of
 * the oldest start with the same three numbers, but several calls put wrong numbers there, and some
 * write one half only, or one twice. So a half is read together with the call that wrote it. */
#pragma once

#include "load/builder.h"

/* In a route, for a source or tag that the receiver left open. */
enum { ROUTE_ANY = INT32_MIN };

typedef struct {
    int32_t source, destination, tag;
} Route;

typedef enum {
    CALL_NONE,
    CALL_OTHER,
    CALL_SEND, /* any call that sends one message and receives none */
    CALL_SENDRECV,
    CALL_START,
    CALL_IRECV,
    CALL_WAIT,
    CALL_TEST,
} CallKind;

typedef struct {
    LinkHalf *link; /* NULL if it stands for no message */
    Route route;
    CallKind call;
    bool starts;
    bool repeats; /* with internals traced, its call has written it a second time */
} Half;

/* A moment at which a receiver may have completed receives without a record of it. */
typedef struct {
    Place place;
    Time time;
    int64_t most; /* that it can have completed in this way, up to then in all */
    bool is_test; /* the last of some tests; else the end of a time without state */
} Completion;

typedef struct {
    ARRAY(size_t) halves; /* its own, in file order */
    ARRAY(Completion) completions;
    int64_t unseen; /* receives that it has posted, and that have no end */
    bool finalizes;
} Process;

/* What sets one file's keys apart from another's. */
typedef struct {
    bool sendrecv_has_ranks; /* where other calls have ids of processes */
    bool internals;          /* the library's own sends and receives are traced */
} Dialect;

typedef struct {
    ARRAY(Half) all;    /* in file order */
    Process *processes; /* by lane */
    size_t lanes;
    Dict lane_of_id;
    size_t one_sided; /* puts, which have no end and are left out */
} Halves;

/* Any thread may call it at any time. */
bool simgrid_read_tag(Text key, int64_t *tag);
/* The first of that name, or NO_TYPE. */
TypeId simgrid_type(const Trace *trace, const char *name);

/* The waiting halves with their true routes. Those that stand for no message no longer wait. Calls
 * are known only on tracks that were not nested as they were read. */
Halves halves_read(Builder *builder, Dialect dialect);
/* NO_LANE if no process has that id. */
LaneId halves_lane(const Halves *halves, int32_t id);
void halves_free(Halves *halves);
