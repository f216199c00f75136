/* The model that every format is read into. */
#pragma once

#include "base/work.h"
#include "trace/problems.h"
#include "trace/selection.h"

enum { LANE_LIMIT = 1 << 22, NO_RANK = -1 };

typedef enum { KIND_STATE, KIND_EVENT, KIND_COUNTER, KIND_MESSAGE, KIND_CONTAINER } TypeKind;

typedef enum { DETAIL_NONE, DETAIL_CPU, DETAIL_SITE, DETAIL_COLLECTIVE } Detail;

/* DETAIL_COLLECTIVE is one more than the communicator's id, doubled, plus one at the root. */
static inline int64_t collective_communicator(int64_t detail)
{
    return detail / 2 - 1;
}

/* What the events of a type say. */
typedef enum {
    MEANING_VALUE,  /* holds until the next; 0 is outside */
    MEANING_NESTED, /* pushes; 0 pops */
    MEANING_FRAME,  /* the same, and is part of the function stack */
    MEANING_FRAME_LINE,
    MEANING_MPI_CALL,
    MEANING_COMMUNICATOR,
    MEANING_ROOT,
    MEANING_CALLER, /* Type.level frames above an MPI call */
    MEANING_CALLER_LINE,
    MEANING_INCREASE, /* of a counter, since the lane's previous reading */
    MEANING_READING,  /* of a counter */
    MEANING_TEXT,     /* the value is text */
} Meaning;

/* Where the tracks of a type come from. All but the recorded ones are made when first needed. */
typedef enum {
    ORIGIN_RECORDED,
    ORIGIN_EVENTS, /* of Type.source */
    ORIGIN_MPI_EVENTS,
    ORIGIN_STACK_EVENTS,
    ORIGIN_SAMPLES,
    ORIGIN_FORMULA,
} Origin;

typedef struct {
    Name name;
    TypeKind kind;
    Origin origin;
    Meaning meaning;
    Detail detail;
    TypeId source;
    TypeId parent, link_from, link_to; /* container types; NO_TYPE is the root's */
    Name alias;                        /* the file's own identifier */
    int64_t number;                    /* the same, if it is a number; else -1 */
    Name gap;                          /* what uncovered time counts as, if anything */
    int level;                         /* of a caller; of MPI calls, 1 if they are collective */
    int precision;                     /* values are to be divided by 10^precision */
    int priority;                      /* a lane's main type is its highest */
    Ids label_tables;
    Dimension dimension;
    bool used;       /* some lane has it, or will once it is made */
    bool declared;   /* its parent is known */
    bool ready;      /* its tracks are made */
    bool aside;      /* listed only when asked for */
    bool on_request; /* exists only because it was asked for */
    bool stack;      /* is a function stack */
    bool workers;    /* its lanes are those that do the computing */
    bool inside_mpi; /* all its states are inside MPI, whatever their roles */
    bool twins;      /* its producer writes some states twice */
    bool lenient;    /* unbalanced and unordered records are normal */
    bool real;       /* a counter whose values are doubles */
    bool too_deep;   /* its tracks could not be made whole */
} Type;

typedef struct {
    TypeId type;
    Track *track;
} TypedTrack;

typedef struct {
    TypedTrack *at; /* by type */
    uint32_t count, room;
} Tracks;

typedef struct {
    Tracks tracks, sent;
    Name name;  /* unique */
    Name label; /* as the file has it */
    Name alias, node;
    LaneId parent;
    TypeId type;
    int32_t rank;
    uint32_t depth, position; /* in the tree, and in Trace.order */
    uint64_t key;             /* orders siblings, and holds the format's own address */
    Time start, end;
    bool created, destroyed; /* whether `start` and `end` are from the file */
    bool hidden;             /* a root with nothing on it */
    bool dropped;            /* its records were not kept */
    bool absent;             /* a cut has left it out, and only names it */
} Lane;

typedef struct {
    Name file;
    uint32_t line;
} Site;

typedef struct {
    int64_t id;
    Ids ranks;
} Communicator;

/* Something that the summary tells about the file. */
typedef struct {
    const char *title;
    Text text;
} Fact;

typedef struct {
    const uint32_t *at;
    size_t count;
} List;

/* A file that was given or found, and not read. */
typedef struct {
    const char *path, *reason;
} LeftOut;

/* Which part of the run the input holds. A cut says so in comments; a file that is truncated, or
 * whose load is stopped, holds the time until its last record begins. */
typedef struct {
    Window window;
    bool cut_before, cut_after; /* the run goes on outside the window */
    bool some_lanes, one_type;
    bool ragged; /* records are lost, and since they were not in time order, any time may lack some
                  */
} Coverage;

static inline bool coverage_is_part(const Coverage *coverage)
{
    return coverage->cut_before || coverage->cut_after || coverage->some_lanes ||
           coverage->one_type || coverage->ragged;
}

typedef struct Trace {
    const char *format;
    const char *title; /* the path that the user gave */
    int decimals;      /* a tick is 10^-decimals seconds */
    int unit_decimals; /* the same for the unit that the file's times are in */
    Time start, end;   /* of all records */
    Time resolution;   /* the ticks in the last digit of the file's times */
    Window whole;      /* the time that the file is meant to hold; percentages are of this */
    Coverage coverage;
    Window kept;  /* the coverage's window, or the part of it that --only asked for */
    bool trimmed; /* by --only */
    bool partial; /* the input is truncated, or its load was stopped */
    bool separate_clocks;
    size_t ranks; /* distinct ones */

    Names names;
    ARRAY(Type) types;
    ARRAY(Lane) lanes;
    Ids order; /* the lanes that are not hidden, depth first */
    ARRAY(List) lists;
    ARRAY(Site) sites; /* site 0 is unknown */
    ARRAY(Communicator) communicators;
    ARRAY(const char *) files;
    ARRAY(LeftOut) left_out;
    ARRAY(Fact) facts;
    ARRAY(Fact) originals;   /* parts of the input that a writer of the same format repeats */
    Text source_root;        /* what the sites' paths have in front of the part that matters */
    const char *name_prefix; /* what the reader takes off the front of names, or NULL */
    Ids extra_fields[KIND_CONTAINER]; /* their names, for each kind of record */
    uint32_t label_tables;
    Dict lookups; /* see trace.c */
    Problems problems;
    Series trials, samples; /* see trials.h and samples.h */
    ARRAY(struct RankMemory) memory;
    ARRAY(struct Campaign) campaigns; /* one for each file of trials */

    /* What an analysis keeps so as not to work it out again. */
    struct {
        void *value;
        void (*free)(void *value);
    } memo;
    bool indexed;
    Arena arena;
    Pool pool;
} Trace;

Trace *trace_new(void);
void trace_free(Trace *trace);

static inline Text trace_text(const Trace *trace, Name name)
{
    return trace->names.list.at[name].text;
}

static inline Role trace_role(const Trace *trace, Name name)
{
    return trace->names.list.at[name].role;
}

static inline Name trace_name(Trace *trace, Text text)
{
    return names_add(&trace->names, text);
}

static inline bool trace_was_stopped(const Trace *trace)
{
    return problems_count(&trace->problems, PROBLEM_PARTIAL);
}

/* The window between two times, clipped to what the input covers. */
Window trace_clip(const Trace *trace, Time from, Time to);
/* The time that a quantity stands for: a bare number is in nanoseconds. */
Time trace_time(const Trace *trace, Quantity quantity);

PRINTF(2) Name trace_name_format(Trace *trace, const char *format, ...);
TypeId trace_add_type(Trace *trace, TypeKind kind, Text name);
/* The first type of that origin, or NO_TYPE. */
TypeId trace_type_from(const Trace *trace, Origin origin);
void trace_add_fact(Trace *trace, const char *title, Text text);
void trace_keep_original(Trace *trace, const char *title, Text text);
/* Returns the place of its line 0. */
Place trace_add_file(Trace *trace, const char *path);
uint32_t trace_list(Trace *trace, const uint32_t *items, size_t count);
uint32_t trace_site(Trace *trace, Text file, uint32_t line);

/* Notes that records of this kind may have an extra field of that name. */
void trace_add_field(Trace *trace, TypeKind kind, Name field);

/* Labels of event values. Several types may share a table. */
void trace_set_label(Trace *trace, uint32_t table, uint64_t value, Name label);
Name trace_label(const Trace *trace, const Type *type, uint64_t value);
/* The same for values that are text. */
void trace_set_alias(Trace *trace, TypeId type, Text alias, Name name);
Name trace_alias(const Trace *trace, TypeId type, Text alias);
/* The number that the file has for a named state, or -1. */
void trace_set_number(Trace *trace, Name name, int64_t number);
int64_t trace_number(const Trace *trace, Name name);
/* What a label stands for in the function stack: a fuller name, or a site. */
void trace_set_frame(Trace *trace, Name label, Name function, uint32_t site);
Name trace_frame_function(const Trace *trace, Name label);
uint32_t trace_frame_site(const Trace *trace, Name label);

static inline Track *tracks_find(const Tracks *tracks, TypeId type)
{
    const TypedTrack *found = tracks->at;
    for (uint32_t left = tracks->count; left > 1; left -= left / 2)
        found += found[left / 2].type <= type ? left / 2 : 0;
    return tracks->count && found->type == type ? found->track : NULL;
}

void tracks_add(Tracks *tracks, Track *track);

static inline Track *trace_track(const Trace *trace, LaneId lane, TypeId type)
{
    return tracks_find(&trace->lanes.at[lane].tracks, type);
}

typedef ARRAY(Track *) TrackList;

/* Every track, messages included. The caller frees the list. */
TrackList trace_tracks(const Trace *trace);
/* The lane's state track of the highest priority, or NULL. */
Track *trace_main_track(const Trace *trace, LaneId lane);
/* Makes window totals independent of the window's size, from now on. After a stop, `indexed` is
 * false and a second call does the rest. */
void trace_index(Trace *trace, Work *work);
