/* Lets numbered pieces of work pass one at a time, in the order of their numbers. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

typedef struct {
    _Atomic uint64_t next;
    atomic_int sleepers;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    char apart[24]; /* from the next gate, which other threads are passing */
} Gate;

#define GATE_INITIALIZER \
    { \
        .lock = PTHREAD_MUTEX_INITIALIZER, .moved = PTHREAD_COND_INITIALIZER \
    }

/* Waits until every earlier number has left. Entering again before leaving is free. */
void gate_enter(Gate *gate, uint64_t number);
void gate_leave(Gate *gate);
/* Waits until every number below this one has left, without entering. */
void gate_await(Gate *gate, uint64_t number);
