#include "base/real_sum.h"

#include <math.h>

enum { BIN_BITS = 60, FRACTION_BITS = 52, NOT_FINITE = 0x7ff, LOWEST_POWER = -1074 };

static void raise_top(RealSum *sum, int top)
{
    int steps = top - sum->top;
    if (steps <= 0)
        return;
    for (int bin = REAL_SUM_BINS - 1; bin >= 0; bin--)
        sum->bins[bin] = bin >= steps ? sum->bins[bin - steps] : 0;
    sum->top = top;
}

static void add_to_bin(RealSum *sum, int bin, Wide piece)
{
    if (sum->top - bin < REAL_SUM_BINS)
        sum->bins[sum->top - bin] += piece;
}

void real_sum_add(RealSum *sum, double term)
{
    uint64_t bits = load64(&term), fraction = bits & (((uint64_t)1 << FRACTION_BITS) - 1);
    int exponent = (int)(bits >> FRACTION_BITS) & NOT_FINITE;
    if (RARELY(exponent == NOT_FINITE)) {
        sum->unbounded += term;
        return;
    }
    /* The term is `digits` times 2 to the power of LOWEST_POWER + place. */
    uint64_t digits = fraction | (uint64_t)(exponent > 0) << FRACTION_BITS;
    int place = MAX(exponent - 1, 0), bin = place / BIN_BITS, sign = term < 0 ? -1 : 1;
    Wide shifted = (Wide)digits << place % BIN_BITS;
    raise_top(sum, bin + 1);
    add_to_bin(sum, bin + 1, sign * (shifted >> BIN_BITS));
    add_to_bin(sum, bin, sign * (shifted & (((Wide)1 << BIN_BITS) - 1)));
}

void real_sum_merge(RealSum *sum, const RealSum *more)
{
    raise_top(sum, more->top);
    for (int i = 0; i < REAL_SUM_BINS; i++)
        add_to_bin(sum, more->top - i, more->bins[i]);
    sum->unbounded += more->unbounded;
}

double real_sum_value(const RealSum *sum)
{
    long double value = 0;
    for (int i = 0; i < REAL_SUM_BINS; i++)
        value += ldexpl((long double)sum->bins[i], (sum->top - i) * BIN_BITS + LOWEST_POWER);
    return (double)value + sum->unbounded;
}
