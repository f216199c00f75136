/* A sum of doubles that is the same in whatever order they are added, so that it does not depend on
 * how the work was shared out between threads. */
#pragma once

#include "base/units.h"

enum { REAL_SUM_BINS = 3 };

/* Each term is cut at fixed powers of two, and the pieces are added as integers. Only the highest
 * bins are kept, which reach further below the largest term than its own digits. All zero is 0. */
typedef struct {
    Wide bins[REAL_SUM_BINS]; /* the highest first */
    double unbounded;         /* the infinite terms, and those that are no number */
    int top;                  /* which bin the first is */
} RealSum;

void real_sum_add(RealSum *sum, double term);
void real_sum_merge(RealSum *sum, const RealSum *more);
double real_sum_value(const RealSum *sum);
