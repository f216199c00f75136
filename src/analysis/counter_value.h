/* The value of one step of a counter. */
#pragma once

#include "query/cell.h"

#include <math.h>

static inline Cell counter_value_of(const Type *type, int64_t bits, bool negative)
{
    if (type->real && type->meaning == MEANING_INCREASE)
        return cell_number(llround(CLAMP(bits_real(bits), -9e18, 9e18)));
    if (type->real)
        return cell_real(bits_real(bits));
    return cell_decimal(negative ? (Wide)bits : (Wide)(uint64_t)bits, type->precision);
}

static inline Cell counter_value(const Type *type, const Track *track, size_t row)
{
    return counter_value_of(type, series_get(&track->rows, row, COUNTER_VALUE),
                            series_get(&track->rows, row, COUNTER_NEGATIVE));
}

/* What falls in a part of an increase's interval. */
static inline Wide counter_share(Wide increase, Time part, Time whole)
{
    return part == whole || !whole ? increase : increase * part / whole;
}

/* The value for so long a part of the step: a level as it is, and an increase in proportion. */
static inline Cell counter_value_in(const Type *type, const Track *track, size_t row, Time part)
{
    Cell value = counter_value(type, track, row);
    if (type->meaning != MEANING_INCREASE)
        return value;
    Decimal increase = cell_as_decimal(value);
    return cell_decimal(
        counter_share(increase.digits, part, series_get(&track->rows, row, COUNTER_SPAN)),
        increase.decimals);
}

/* The greatest increase that an interval can have. No hardware counts 10^15 a second, even with a
 * millisecond to spare; a tracer writes such values when it has failed to read a counter. A reading
 * with no length may be for time before a cut, so only an overflow tells against it. */
static inline uint64_t counter_limit(const Trace *trace, Time length)
{
    double most = 1e15 * ((double)length / (double)POWER_OF_TEN[trace->decimals] + 1e-3);
    return length && most < 0x1p63 ? (uint64_t)(int64_t)most : INT64_MAX;
}

/* Nearly all increases are within the limit of the shortest interval, which saves a division. */
static inline bool counter_is_possible(const Trace *trace, Wide increase, Time length)
{
    return increase <= (Wide)1e12 || increase <= (Wide)counter_limit(trace, length);
}
