/* Each lane's waiting, summed by kind, call and cause. */
#pragma once

#include "analysis/wait_sites.h"
#include "analysis/waits.h"

typedef struct {
    Wait longest;         /* clipped to the window; it also tells what the sum is of */
    size_t longest_index; /* in its lane's list */
    uint64_t count;
    Time total;
} WaitSum;

typedef ARRAY(WaitSum) WaitSums;

/* The largest total comes first. A stop leaves them incomplete. With `by_site`, which may be NULL,
 * waits at different places in the program are summed apart. The caller frees the list. */
WaitSums wait_sums_of(const Waits *waits, const Selection *selection, bool by_communicator,
                      const WaitSites *by_site, Work *work);
