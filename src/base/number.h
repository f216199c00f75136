/* Exact conversion between text and numbers, in any locale. */
#pragma once

#include "base/buffer.h"

/* digits * 10^-decimals */
typedef struct {
    Wide digits;
    int decimals;
} Decimal;

extern const int64_t POWER_OF_TEN[19];

/* Each removes the number from the front of the text. */
USE_RESULT bool number_take_unsigned(Text *text, uint64_t *value);
USE_RESULT bool number_take_signed(Text *text, int64_t *value);
/* Accepts a sign, a point and an exponent. Digits after the 30th are dropped. */
USE_RESULT bool number_take_decimal(Text *text, Decimal *value);

/* Each needs the whole text to be the number. */
USE_RESULT bool number_unsigned(Text text, uint64_t *value);
USE_RESULT bool number_signed(Text text, int64_t *value);
USE_RESULT bool number_real(Text text, double *value);

/* Drops trailing zeros of the fraction. */
Decimal decimal_shortest(Decimal value);
/* The value in units of 10^-decimals, rounded. Fails if that passes 2^100. */
USE_RESULT bool decimal_scale(Decimal value, int decimals, Wide *scaled);
double decimal_real(Decimal value);

void number_add(Buffer *buffer, Wide value);
/* Few digits, but enough to read back as the same double. */
void number_add_real(Buffer *buffer, double value);

/* For the two functions that follow. A whole Decimal would be passed in memory, which is slower. */
void number_add_decimal_parts(Buffer *buffer, Wide digits, int decimals);
void number_add_fixed_parts(Buffer *buffer, Wide digits, int decimals, int places);

/* With no trailing zeros. `decimals` may be negative. */
static inline void number_add_decimal(Buffer *buffer, Decimal value)
{
    number_add_decimal_parts(buffer, value.digits, value.decimals);
}

/* Rounded or padded to exactly `places` decimals. */
static inline void number_add_fixed(Buffer *buffer, Decimal value, int places)
{
    number_add_fixed_parts(buffer, value.digits, value.decimals, places);
}

static inline int64_t real_bits(double value)
{
    return (int64_t)load64(&value);
}

static inline double bits_real(int64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
