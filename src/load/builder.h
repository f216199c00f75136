/* A trace that is being loaded, and all that exists only until it is finished.
 *
 * Who may touch it. Between readings (see reading.h) there is one thread, which may touch anything.
 * During one, threads fill batches at once and store them at once, each shard of the tracks behind
 * its own gate. A reader may then touch the trace, or whatever else its threads share, only with
 * the access that batch.h gives to one batch at a time, in file order. */
#pragma once

#include "base/scan.h"
#include "load/draft.h"
#include "load/links.h"

typedef enum {
    ACCESS_NONE,
    /* Earlier batches are parsed, but may still be being stored. This is enough for all that
     * storing does not read: names, sites, lists, lanes, problems and the reader's own state. */
    ACCESS_ORDER,
    /* Earlier batches are stored and later ones wait, so types, tracks and the tick may change. */
    ACCESS_TURN,
} Access;

/* How a load uses memory. Tests make the sizes small, to reach the paths of large inputs. 0 is the
 * default. */
typedef struct {
    size_t block_bytes;
    uint64_t reserve_bytes; /* the load fails once less memory than this is left */
    const char *advice;     /* that is given then */
    size_t direct_tracks;   /* the most that are nested as they are read; see direct.h */
    size_t many_tracks;     /* with more, storing fetches them ahead */
    Depot *depot;           /* for the trace's packed rows, while an index is made */
} LoadLimits;

/* A range of lanes that have a role only outside a cut's window, or with ROLE_NONE are left out. */
typedef struct {
    LaneId first, last;
    Role role;
} LaneNote;

/* What a cut says about itself, apart from the flags of Trace.coverage. */
typedef struct {
    bool has_window;
    Decimal from, to; /* in the file's unit */
    ARRAY(LaneNote) lanes;
} CutNotes;

typedef struct Builder {
    Trace *trace;
    Work *work;
    const Scanner *scanner;
    const Keep *keep; /* NULL keeps everything */
    LoadLimits limits;
    Error error;
    atomic_bool failed;
    bool can_read_again, must_read_again; /* see direct.h */
    bool keys_mislead;    /* a first reading has found that links must be held; see links.h */
    bool types_are_fixed; /* no line can define a type after its first use */
    atomic_size_t direct_tracks;

    _Atomic int decimals; /* of the file's unit, in one tick */
    bool tick_is_fixed;
    Time earliest, latest; /* at which a record begins */

    /* For coverage.c */
    Time reach;      /* the latest at which a record ends, or 0 */
    Time lag;        /* the most that a record has been earlier than one before it in the file */
    Time stated_end; /* by a header, or 0 */
    _Atomic int64_t running; /* processes that the file has begun and not ended */
    bool ends_in_half_line;
    CutNotes cut;

    bool window_known;
    Window window; /* what to keep */
    Place next_place;
    size_t shards;  /* a power of two */
    Drafts *drafts; /* by shard */
    Links links;
    Dict renames;

    /* For builder_allows */
    bool is_reading;
    Access access;
    pthread_t accessor;
} Builder;

void builder_init(Builder *builder, Work *work, const Keep *keep, LoadLimits limits);
/* Frees the trace too, unless finish_trace has handed it over. */
void builder_free(Builder *builder);

/* Neighbouring types never share a shard, so the records of one tend to be of one kind, and storing
 * them has branches that can be predicted. `mask` is the number of shards less one. */
static inline size_t builder_shard(size_t mask, LaneId lane, TypeId type)
{
    return (2 * lane + type) & mask;
}

static inline Lane builder_new_lane(Name label, LaneId parent, uint64_t key)
{
    return (Lane){.label = label, .parent = parent, .type = NO_TYPE, .rank = NO_RANK, .key = key};
}

/* Whether this thread has at least that access. It is for assertions. */
bool builder_allows(const Builder *builder, Access access);
/* Any thread may call it at any time. The first failure is the one that is reported. */
PRINTF(2) void builder_fail(Builder *builder, const char *format, ...);
void builder_fail_on_depth(Builder *builder, LaneId lane);

/* These need ACCESS_ORDER. */

/* Past the limit this fails the load, and returns some other lane. */
LaneId builder_add_lane(Builder *builder, Text label, LaneId parent, uint64_t key);
/* For lanes that are too many to set one by one. The reader must set each, from builder_new_lane,
 * before it is used and at the latest when it ends. Past the limit this fails the load. */
USE_RESULT bool builder_add_blank_lanes(Builder *builder, size_t count);
/* Says that a lane's rank and label are final, so that it can be dropped if it is not wanted. */
void builder_know_lane(Builder *builder, LaneId lane);
/* Says that trace->unit_decimals is final, and where the trace ends, or 0 if that is unknown. */
void builder_know_time(Builder *builder, Time end);
void builder_see_time(Builder *builder, Time time);
/* For a value that is defined after its first use. */
void builder_rename(Builder *builder, TypeId type, Name from, Name to);
/* Sets Trace.whole, in the trace's present ticks, if the input is a cut. */
void builder_apply_cut_window(const Builder *builder);
/* Lets the last value of each counter hold until the end of that window. */
void builder_reach_cut_end(Builder *builder);

/* These are for between readings. */

/* Makes a tick 10^-decimals of the file's unit for good, before any time is seen. The reader then
 * converts its times itself, and never calls batch_time. */
void builder_fix_tick(Builder *builder, int decimals);
/* Makes the track if the lane lacks it. */
Track *builder_track(Builder *builder, LaneId lane, TypeId type, RecordKind kind);
/* Says that the work was stopped at builder->next_place. */
void builder_note_stop(Builder *builder);
