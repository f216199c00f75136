/* What a lane's rest is made of: the time in which it neither computes nor pauses. */
#pragma once

#include "analysis/diagnosis/delays.h"
#include "analysis/efficiency.h"

typedef enum {
    REST_TRANSFER, /* in MPI calls, beyond the waiting in them */
    REST_CALLS,    /* in MPI calls that leave no state, or in a trace whose waits are not known */
    REST_FLUSH,
    REST_OTHER,
    REST_KINDS,
} RestKind;

typedef struct {
    Time own[REST_KINDS];
    double cost[REST_KINDS]; /* to the selected lanes: its own, and the waiting that it causes */
} Rest;

/* One for each ledger. The caller frees them. `waits` may be NULL. */
Rest *rests_of(const Ledgers *ledgers, const Delays *delays, const Efficiency *efficiency,
               const Waits *waits, Work *work);
/* The middle one of the lanes that lead their ranks. */
Time rests_median(const Ledgers *ledgers, const Rest *rests, RestKind kind);
