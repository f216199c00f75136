/* What one thread did in parallel regions: its shares of them, its barriers and its locks. */
#pragma once

#include "trace/trace.h"

typedef enum {
    PAUSE_BARRIER,
    PAUSE_LOOP_END,   /* which may have no barrier */
    PAUSE_REGION_END, /* lasts until the thread does something else */
    PAUSE_OTHER,
} PauseKind;

/* A time in which a thread stands at a barrier and does nothing else. */
typedef struct {
    Time from, until;
    PauseKind kind;
    bool resumed; /* it is at the same barrier as in the pause before, and has run a task between */
} Pause;

/* A thread's share of a region. */
typedef struct {
    Time start;
    size_t first_pause;
} Share;

typedef struct {
    Time fork, join; /* the join is INT64_MAX if it is not recorded */
} Fork;

typedef struct {
    Time asked, taken, released; /* the last is INT64_MAX if it is not recorded */
    uint64_t lock;
    LaneId lane;
} Hold;

/* Each list is in time order. */
typedef struct {
    ARRAY(Fork) forks;
    ARRAY(Share) shares;
    ARRAY(Pause) pauses;
    ARRAY(Pause) other_pauses; /* for tasks, or for its turn */
    ARRAY(Hold) holds;
} ThreadLog;

/* Where the trace's thread events are, so that all others are passed quickly. */
typedef struct {
    uint32_t *of_type; /* one more than its first place in Trace.thread_events, or 0 */
    uint32_t *of_list; /* how many events of such a row have to be read */
} ThreadEventIndex;

ThreadEventIndex thread_log_index(const Trace *trace);
void thread_log_free_index(ThreadEventIndex *index);

/* A stop leaves it incomplete. */
ThreadLog thread_log_of(const Trace *trace, const ThreadEventIndex *index, LaneId lane, Work *work);
void thread_log_free(ThreadLog *log);
