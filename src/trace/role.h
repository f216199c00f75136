/* What a state means. Parsers assign roles, so that no analysis knows a producer's names. */
#pragma once

typedef enum {
    ROLE_NONE,
    ROLE_COMPUTE,
    ROLE_IDLE,
    ROLE_MPI, /* this and all that follow are MPI calls */
    ROLE_SEND,
    ROLE_RECEIVE,
    ROLE_EXCHANGE,  /* sends and receives */
    ROLE_POST_SEND, /* returns at once */
    ROLE_POST_RECEIVE,
    ROLE_TEST,
    ROLE_WAIT,       /* completes posted requests */
    ROLE_ALL_TO_ALL, /* this and all that follow are collectives */
    ROLE_FROM_ROOT,
    ROLE_TO_ROOT,
} Role;
