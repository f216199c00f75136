/* Each lane's waiting, summed by kind, call and cause. */
#pragma once

#include "analysis/waits.h"

typedef struct {
    Wait longest; /* clipped to the window; it also tells what the sum is of */
    uint64_t count;
    Time total;
} WaitSum;

typedef ARRAY(WaitSum) WaitSums;

/* The largest total comes first. A stop leaves them incomplete. The caller frees the list. */
WaitSums wait_sums_of(const Waits *waits, const Selection *selection, bool by_communicator,
                      Work *work);
