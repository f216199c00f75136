/* A type says what its records are: of which kind, where they come from and what they mean. */
#pragma once

#include "trace/track.h"

/* A container type has no records: it is the type of a lane. */
typedef enum { KIND_STATE, KIND_EVENT, KIND_COUNTER, KIND_MESSAGE, KIND_CONTAINER } TypeKind;

/* Each row has one spare column, its detail. This says what a type keeps there. */
typedef enum {
    DETAIL_NONE,
    DETAIL_CPU,        /* the number of the CPU that it ran on */
    DETAIL_SITE,       /* a place in the source code: an index of Trace.sites */
    DETAIL_COLLECTIVE, /* 2 * (communicator + 1), plus 1 at the root; 0 if neither is known */
} Detail;

/* The detail of a collective whose partners are known not to be found by the order of the calls. */
enum { COLLECTIVE_UNPAIRED = -1 };

static inline int64_t collective_communicator(int64_t detail)
{
    return detail / 2 - 1;
}

/* How the events of a type are to be read. The producer says so, and frames.c and steps.c make
 * states and counters from them accordingly. */
typedef enum {
    MEANING_VALUE,        /* holds until the next; 0 means that none holds */
    MEANING_NESTED,       /* enters a state inside the present one; 0 leaves it */
    MEANING_FRAME,        /* the same, for a function on the lane's stack */
    MEANING_FLAT_FRAME,   /* a frame that holds until the type's next event: a task or a kernel */
    MEANING_RUNTIME_CALL, /* the same, but inside all other frames that begin with it */
    MEANING_FRAME_LINE,   /* the source line of the function that is entered at that instant */
    MEANING_MPI_CALL,     /* enters an MPI call, which ends any other; 0 leaves it */
    MEANING_COMMUNICATOR, /* of the collective that is entered at that instant */
    MEANING_ROOT,         /* is not 0 if this rank is that collective's root */
    MEANING_UNPAIRED,     /* that collective is COLLECTIVE_UNPAIRED */
    MEANING_SENT,         /* the bytes that this rank sends in it */
    MEANING_RECEIVED,     /* and that it receives */
    MEANING_CALLER,       /* a function that was on the stack above that call; see caller_depth */
    MEANING_CALLER_LINE,  /* its source line */
    MEANING_SAMPLE,       /* a function on a sampled stack; the one at caller_depth 1 was running */
    MEANING_SAMPLE_LINE,  /* its source line */
    MEANING_INCREASE,     /* of a counter, since the lane last read the set of those that are on */
    MEANING_OWN_INCREASE, /* of a counter that is in no set, since its own last reading */
    MEANING_TOTAL,        /* of a counter's increases so far */
    MEANING_COUNTER_SET,  /* switches on another set of counters, which start from 0 */
    MEANING_READING,      /* of a counter, which holds until the next */
    MEANING_FLUSH,        /* is not 0 while the tracer writes its buffer out */
    MEANING_TEXT,         /* the value is text, and not a number */
} Meaning;

/* Whether its events enter and leave frames of the function stack, other than MPI calls. */
static inline bool meaning_is_frame(Meaning meaning)
{
    return meaning >= MEANING_FRAME && meaning <= MEANING_RUNTIME_CALL;
}

/* That of the counter which is made from such events. Its steps are increases, whichever way the
 * file counts them. */
static inline Meaning meaning_of_counter(Meaning events)
{
    return events == MEANING_OWN_INCREASE || events == MEANING_TOTAL ? MEANING_INCREASE : events;
}

/* Where the tracks of a type come from. All but the recorded ones are derived: they are made when
 * they are first needed, and kept in the cache. */
typedef enum {
    ORIGIN_RECORDED,
    ORIGIN_EVENTS,         /* those of Type.source */
    ORIGIN_MPI_EVENTS,     /* all that have MEANING_MPI_CALL */
    ORIGIN_SAMPLED_STACKS, /* all that have MEANING_SAMPLE */
    ORIGIN_STACK_EVENTS,   /* MPI calls, with functions and callers */
    ORIGIN_SAMPLES,        /* one column of Trace.samples */
    ORIGIN_ACTIVITY,       /* other types, by Trace.activity */
    ORIGIN_MERGED,         /* all that have Type.merge_order, nested in each other */
    ORIGIN_BURSTS,         /* the computing between calls, named by its phase */
    ORIGIN_PHASED,         /* a lane's states, with its phases and MPI calls in their place */
    ORIGIN_FORMULA,        /* other counters */
} Origin;

/* Whether the producer sets some states twice at one instant, and how the second line differs. */
typedef enum { TWICE_NEVER, TWICE_WITH_DETAILS, TWICE_ALIKE } Twice;

typedef struct {
    Name name;
    TypeKind kind;
    Origin origin;
    TypeId source;   /* for ORIGIN_EVENTS */
    bool used;       /* some lane has it, or will once it is derived */
    bool on_request; /* a query has added it to the cache, so it is never listed */

    /* What the file says */
    Name alias;                        /* its identifier there */
    int64_t number;                    /* the same, if it is a number; else -1 */
    TypeId parent, link_from, link_to; /* the types of lane that it is for; NO_TYPE is the root's */
    bool declared;                     /* those three are known */
    Ids label_tables;                  /* that name its values; a later one comes first */
    int precision;                     /* values are to be divided by 10^precision */
    bool real;                         /* a counter whose values are doubles */
    Detail detail;

    /* What the producer means */
    Meaning meaning;
    int caller_depth;    /* for callers and their lines: how many frames above the call */
    int64_t launcher;    /* for frames: on a line that enters a call of the type with this number,
                          * one only says what that call starts elsewhere; or 0 */
    int64_t line_of;     /* for MEANING_FRAME_LINE: the number of the frames' type */
    int sample_column;   /* for ORIGIN_SAMPLES */
    bool collective;     /* for MEANING_MPI_CALL: its calls are collectives */
    Dimension dimension; /* of a counter's values */
    Name gap;            /* what time in none of its states counts as, if anything */
    int priority;        /* see main_type.h */
    bool only_by_name;   /* views leave it out unless --type names it */
    bool bookkeeping;    /* its events tell of the tracer, or only add details to other events */
    bool stack;          /* its states are a function stack */
    int merge_order;     /* from 1: of equal states in the merged stack, the lower is outside */
    bool is_flow;        /* its links show what led to what, and carry no data between ranks */
    bool inside_mpi;     /* all its states are inside MPI, whatever their roles */
    bool has_tasks;      /* a state with no alias but its name is a task */
    Twice written_twice;
    bool always_left;   /* a state that is open when its lane is destroyed is a sign of a hang */
    bool any_lane;      /* the file uses it on other types of lane than it declares */
    bool hides_waiting; /* some MPI calls that block leave no state of their own */
    bool sums_tests;    /* a test that fails is no state, so those that are have succeeded */
    bool from_events;   /* it was before a conversion, so a state left open is no sign of a hang */
    bool after_init;    /* MPI_Init is not recorded: a rank's states begin when that has returned */
    bool unordered;     /* its records are not in time order even in a sound file */
} Type;

/* A state's collective, as for DETAIL_COLLECTIVE. A type that has other details may keep it negated
 * in STATE_EXIT, since a tracer names the communicator when the call is left. */
static inline int64_t state_collective(const Type *type, const Track *track, size_t row)
{
    if (type->detail == DETAIL_COLLECTIVE)
        return series_get(&track->rows, row, STATE_DETAIL);
    int64_t exit = series_get(&track->rows, row, STATE_EXIT);
    return exit < 0 ? -exit : 0;
}

static inline Type type_new(TypeKind kind, Name name)
{
    return (Type){.name = name,
                  .kind = kind,
                  .source = NO_TYPE,
                  .parent = NO_TYPE,
                  .link_from = NO_TYPE,
                  .link_to = NO_TYPE,
                  .number = -1};
}
