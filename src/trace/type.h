/* A type says what its records are: of which kind, where they come from and what they mean. */
#pragma once

#include "trace/track.h"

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
    bool aside;      /* listed only when asked for */
    bool on_request; /* exists only because it was asked for, and lies in the cache */
    bool stack;      /* is a function stack */
    bool has_tasks;  /* a state with no alias but its name is a task */
    bool inside_mpi; /* all its states are inside MPI, whatever their roles */
    bool twins;      /* its producer writes some states twice */
    bool lenient;    /* unbalanced and unordered records are normal */
    bool real;       /* a counter whose values are doubles */
} Type;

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
