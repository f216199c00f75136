/* Times and sizes as people write and read them. */
#pragma once

#include "base/number.h"

/* A count of the trace's ticks. A tick is 10^-decimals seconds. */
typedef int64_t Time;

/* Differences of times must fit, with a bit to spare. */
#define TIME_LIMIT (((Time)1 << 62) - 1)
enum { MICROSECOND_DECIMALS = 6, NANOSECOND_DECIMALS = 9 };

typedef enum { DIMENSION_NONE, DIMENSION_TIME, DIMENSION_SIZE, DIMENSION_PERCENT } Dimension;

/* In nanoseconds, in bytes, or for a percentage as a share of one. */
typedef struct {
    Decimal value;
    Dimension dimension;
} Quantity;

/* Removes a number and its unit, if it has one, from the front of the text. */
USE_RESULT bool units_take(Text *text, Quantity *quantity);
/* The decimals of a second that a unit such as "ms" stands for. */
USE_RESULT bool units_time_decimals(Text unit, int *decimals);
const char *units_time_name(int decimals);

typedef struct {
    char text[64];
} Label;

/* Three significant digits and a unit. */
Label units_time(Wide ticks, int decimals);
/* A point in time, with enough digits to tell it from one that is `step` ticks away. */
Label units_instant(Time ticks, int decimals, Time step, Time largest);
/* Every digit, in a form that units_take reads back. */
Label units_time_exact(Time ticks, int decimals);
Label units_bytes(Wide bytes);
Label units_percent(double share);
/* With a separator every three digits. */
Label units_count(Wide count);
/* The same texts at the end of a buffer, which is faster for many rows. */
void units_add_time(Buffer *buffer, Wide ticks, int decimals);
void units_add_instant(Buffer *buffer, Time ticks, int decimals, Time step, Time largest);
void units_add_bytes(Buffer *buffer, Wide bytes);
void units_add_count(Buffer *buffer, Wide count);

/* A round number of 1, 2 or 5 times a power of ten that is at least `least`. */
Time units_round_step(Time least);
