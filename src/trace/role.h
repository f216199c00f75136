/* What a state means. Parsers assign roles, so that no analysis knows a producer's names. */
#pragma once

typedef enum {
    ROLE_NONE,
    ROLE_COMPUTE,
    ROLE_IDLE,
    ROLE_UNOBSERVED,      /* tracing is off */
    ROLE_POLLING,         /* tests and probes that failed, which the tracer only sums up */
    ROLE_SUMMED_MPI,      /* any calls that it only sums up */
    ROLE_COPY,            /* a GPU copies or fills memory */
    ROLE_DEVICE_EXCHANGE, /* a kernel that communicates, such as NCCL's */
    ROLE_MPI,             /* this and all that follow are MPI calls */
    ROLE_INIT,
    ROLE_FINALIZE,
    ROLE_NEW_COMMUNICATOR,
    ROLE_ONE_SIDED,   /* and may block until another rank acts */
    ROLE_SHARED_FILE, /* I/O that several ranks do together */
    ROLE_SEND,        /* this and all that follow move data between ranks */
    ROLE_RECEIVE,
    ROLE_EXCHANGE,  /* sends and receives */
    ROLE_POST_SEND, /* returns at once */
    ROLE_POST_RECEIVE,
    ROLE_START, /* posts sends, receives or both */
    ROLE_PROBE, /* blocks until there is a message */
    ROLE_TEST,
    ROLE_WAIT,       /* completes posted requests */
    ROLE_ALL_TO_ALL, /* this and all that follow are collectives */
    ROLE_NEIGHBOURS,
    ROLE_SCAN,
    ROLE_FROM_ROOT,
    ROLE_TO_ROOT,
} Role;

_Static_assert(ROLE_TO_ROOT < 32, "Track.trimmed_roles has a bit for each");

/* How calls of one role differ. A name has any number of these. */
enum {
    TRAIT_BUFFERED = 1,    /* a send that never waits for its receiver */
    TRAIT_SYNCHRONOUS = 2, /* a send that always does */
    TRAIT_SINGLE = 4,      /* a wait or test that completes one request */
    TRAIT_POSTED = 8,      /* a collective that returns at once, and is completed by a wait */
    TRAIT_SPARSE = 16,     /* a collective in which a member may need nothing of some others */
    TRAIT_PIECES = 32,     /* a collective whose root has a piece for each member */
};
