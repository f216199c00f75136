/* The model that every format is read into.
 *
 * Only the loader changes a trace. Everything above it gets a const Trace, and keeps what it works
 * out in the cache. Ids of names and types may be the cache's too, so code above the loader reads
 * them through trace_type, trace_text and their like, and not from the arrays.
 *
 * A new pointer anywhere in a trace needs a line in index/catalogue.c. */
#pragma once

#include "base/mapping.h"
#include "trace/activity_plan.h"
#include "trace/cache.h"
#include "trace/problems.h"
#include "trace/selection.h"
#include "trace/thread_event.h"

enum { LANE_LIMIT = 1 << 22, NO_RANK = -1 };
/* The clocks of a cluster's hosts differ by some hundreds of microseconds. */
enum { MOST_SKEW_NS = 2000000 };

/* The title of the fact that says why collectives are not matched. */
#define FACT_OF_COLLECTIVES "Collectives"

/* Whether a lane is there to work. Unless the producer says, it is if it ever computes. */
typedef enum { DUTY_UNKNOWN, DUTY_WORKER, DUTY_HELPER } Duty;

typedef struct {
    Tracks tracks, sent;
    Name name;  /* unique */
    Name label; /* as the file has it */
    Name alias, node;
    LaneId parent;
    TypeId type;
    int32_t rank;
    uint32_t application;     /* from 0; each has its own world of ranks */
    Name device;              /* the GPU that it is a stream of, or NO_NAME for a host's lane */
    uint32_t depth, position; /* in the tree, and in Trace.order */
    uint64_t key;             /* orders siblings, and holds the format's own address */
    Time start, end;
    uint8_t duty;
    bool created, destroyed; /* whether `start` and `end` are from the file */
    bool hidden;             /* a root with nothing on it */
    bool dropped;            /* its records were not kept */
    bool numbered;           /* its label is only a number, which says no more than its rank */
    bool absent;             /* a cut has left it out, and only names it */
} Lane;

typedef struct {
    Name file;
    uint32_t line;
} Site;

/* A function, and a place in it if that is known. */
typedef struct {
    Name name;
    uint32_t site;
} Code;

typedef struct {
    int64_t id;
    uint32_t application;
    Ids ranks;          /* in its own order */
    size_t first_group; /* of an intercommunicator: how many of the ranks are on its first side */
    bool mirrors_roots; /* a call that is marked as root is at the root's place on the other side */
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
    bool ends_quietly; /* no record reaches the end, which is then no sign of truncation */
    bool lacks_useful; /* that one type would mislead about the useful time */
    bool lost_lanes;   /* some_lanes, since their files are missing, and not by choice */
    bool short_files;  /* ragged, but only on the lanes whose own file is cut */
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
    const char *made_from;     /* the format whose records it holds, if that is another */
    const char *known_formats; /* the names of all that could have been read, between blanks */
    const char *title;         /* the path that the user gave */
    int decimals;              /* a tick is 10^-decimals seconds */
    int unit_decimals;         /* the same for the unit that the file's times are in */
    Time start, end;           /* of all records */
    Time resolution;           /* the ticks in the last digit of the file's times */
    Window whole; /* the time that the file is meant to hold; percentages are of this */
    Coverage coverage;
    Window kept;  /* the coverage's window, or the part of it that --only asked for */
    bool trimmed; /* by --only */
    bool partial; /* the input is truncated, or its load was stopped */
    Time silence; /* if not: a notable time at the stated end that no record reaches, or 0 */
    bool lacks_thread_waits; /* a conversion has left out what tells them */
    bool separate_clocks;
    bool loose_clocks; /* those of its hosts are not corrected; see MOST_SKEW_NS */
    bool offloads;     /* its calls are not MPI's, and run on helper threads and GPUs' streams */
    bool is_binary;    /* a place in its files counts records, and not lines */
    Window noted_main; /* the main part of the trace that it was converted from; or empty */
    size_t ranks;      /* distinct ones */
    /* What the producer wants shown first, or NO_TYPE; see main_type.h. */
    TypeId summary_type;
    TypeId timeline_type; /* states, or events to be read as states */
    bool counters_only;   /* there is nothing else to draw */
    bool calls_summed;    /* MPI calls are not recorded one by one, as in Extrae's burst mode */
    bool lacks_bursts;    /* nor is their sum, so the computing between them is not known */
    uint64_t cpus;        /* as the file declares them, or 0 */
    ActivityPlan activity;

    Names names;
    ARRAY(Type) types;
    ARRAY(Lane) lanes;
    Ids order; /* the lanes that are not hidden, depth first */
    ARRAY(List) lists;
    ARRAY(Site) sites; /* site 0 is unknown */
    ARRAY(Communicator) communicators;
    ARRAY(ThreadEvent) thread_events;
    ARRAY(const char *) files;
    ARRAY(const char *) watched; /* see trace_watch */
    ARRAY(LeftOut) left_out;
    ARRAY(Fact) facts;
    ARRAY(Fact) originals;   /* parts of the input that a writer of the same format repeats */
    Text source_root;        /* what the sites' paths have in front of the part that matters */
    const char *name_prefix; /* what the reader takes off the front of names, or NULL */
    Ids extra_fields[KIND_CONTAINER]; /* their names, for each kind of record */
    Ids field_lists; /* their lists in the order of the input, if threads number those as they come
                      */
    Name iteration_field; /* the one of a state that has the number of its iteration, if any */
    Name elements_field;  /* the one of a collective that counts what it moves, if not in bytes */
    uint32_t label_tables;
    Dict lookups; /* see trace.c */
    Problems problems;
    Series trials, samples; /* see trials.h and samples.h */
    ARRAY(struct RankMemory) memory;
    ARRAY(struct Campaign) campaigns; /* one for each file of trials */

    Cache *cache;
    Arena arena;
    Pool pool;
    const char *index_file; /* that it was taken from, or NULL */
    Mapping *mapping;       /* of that */
} Trace;

Trace *trace_new(void);
void trace_free(Trace *trace);

static inline size_t trace_type_count(const Trace *trace)
{
    return trace->types.count + trace->cache->types.count;
}

static inline const Type *trace_type(const Trace *trace, TypeId id)
{
    return RARELY(id >= trace->types.count) ? &trace->cache->types.at[id - trace->types.count]
                                            : &trace->types.at[id];
}

/* Both lists begin with NO_NAME, which counts once. */
static inline size_t trace_name_count(const Trace *trace)
{
    return trace->names.list.count + trace->cache->names.list.count - 1;
}

static inline const NameInfo *trace_name_info(const Trace *trace, Name name)
{
    size_t own = trace->names.list.count;
    return RARELY(name >= own) ? &trace->cache->names.list.at[name - own + 1]
                               : &trace->names.list.at[name];
}

static inline Text trace_text(const Trace *trace, Name name)
{
    return trace_name_info(trace, name)->text;
}

static inline Role trace_role(const Trace *trace, Name name)
{
    return trace_name_info(trace, name)->role;
}

/* The name under which the turns of a loop are added up: ProfilerStep for ProfilerStep#3. */
static inline Name trace_family(const Trace *trace, Name name)
{
    Name family = trace_name_info(trace, name)->family;
    return family ? family : name;
}

static inline bool trace_has_trait(const Trace *trace, Name name, unsigned trait)
{
    return trace_name_info(trace, name)->traits & trait;
}

/* NO_NAME if there is none. */
Name trace_find_name(const Trace *trace, Text text);

static inline Name trace_name(Trace *trace, Text text)
{
    return names_add(&trace->names, text);
}

static inline bool trace_was_stopped(const Trace *trace)
{
    return problems_count(&trace->problems, PROBLEM_PARTIAL);
}

/* Says which ranks have no file, or is NULL if that is not known of any. */
static inline const char *trace_absent_ranks(const Trace *trace)
{
    return problems_count(&trace->problems, PROBLEM_ABSENT_RANK)
               ? trace->problems.kinds[PROBLEM_ABSENT_RANK].first->message
               : NULL;
}

/* It records the inside of the MPI library, which the logging slows. */
bool trace_is_debug_log(const Trace *trace);

/* Whether its messages say when their send was asked for and their receive posted. */
bool trace_has_logical_times(const Trace *trace);

/* Whether a cut, --only or a missing file has left out lanes of the run. */
bool trace_lacks_lanes(const Trace *trace);

/* Whether there are more threads than CPUs, so that they may take turns. */
static inline bool trace_may_share_cpus(const Trace *trace)
{
    return trace->cpus && trace->cpus < trace->order.count;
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
/* The first of that title, or an empty text. */
Text trace_fact(const Trace *trace, const char *title);
void trace_keep_original(Trace *trace, const char *title, Text text);
/* Returns the place of its line 0. */
Place trace_add_file(Trace *trace, const char *path);
/* Notes a file or directory that was not read, but would change the trace by changing or appearing.
 */
void trace_watch(Trace *trace, const char *path);
uint32_t trace_list(Trace *trace, const uint32_t *items, size_t count);
uint32_t trace_site(Trace *trace, Text file, uint32_t line);

/* Notes that records of this kind may have an extra field of that name. */
void trace_add_field(Trace *trace, TypeKind kind, Name field);

/* Labels of event values. Several types may share a table. */
void trace_set_label(Trace *trace, uint32_t table, uint64_t value, Name label);
Name trace_label(const Trace *trace, const Type *type, uint64_t value);
/* The labels of all its values but 0, in no order. The caller frees them. */
Ids trace_labels(const Trace *trace, const Type *type);
/* Labels of values that are text. */
void trace_set_alias(Trace *trace, TypeId type, Text alias, Name name);
Name trace_alias(const Trace *trace, TypeId type, Text alias);
/* For an alias that may soon be added, with a name of the same text; see dict_prefetch. */
void trace_prefetch_alias(const Trace *trace, TypeId type, Text alias);
/* The number that the file has for a named state, or -1. */
void trace_set_number(Trace *trace, Name name, int64_t number);
int64_t trace_number(const Trace *trace, Name name);
/* What a label stands for in the function stack: a fuller name, or a site. */
void trace_set_frame(Trace *trace, Name label, Name function, uint32_t site);
Name trace_frame_function(const Trace *trace, Name label);
uint32_t trace_frame_site(const Trace *trace, Name label);

/* A lane's tracks, in order of type: the recorded ones and those that have been derived so far. */
static inline const Tracks *trace_lane_tracks(const Trace *trace, LaneId lane)
{
    const Tracks *derived = trace->cache->tracks;
    return derived && derived[lane].count ? &derived[lane] : &trace->lanes.at[lane].tracks;
}

static inline Track *trace_track(const Trace *trace, LaneId lane, TypeId type)
{
    return tracks_find(trace_lane_tracks(trace, lane), type);
}

/* What a query needs beyond the file's own names and types goes into the cache. */

/* The role is given only to a name that is new. */
Name trace_cache_name(const Trace *trace, Text text, Role role);
/* Marks a name of the cache as one that stands for no function in particular. */
void trace_cache_unknown(const Trace *trace, Name name);
TypeId trace_cache_type(const Trace *trace, Type type);
