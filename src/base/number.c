#include "base/number.h"

#include <math.h>
#include <stdio.h>

const int64_t POWER_OF_TEN[19] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
};

enum { MOST_DIGITS = 30, LARGEST_EXPONENT = 400, WIDE_DIGITS = 40 };
enum { EIGHT_DIGITS = 100000000 };
#define ZEROS UINT64_C(0x3030303030303030)
#define WIDE_LIMIT ((Wide)1 << 100)
#define EXACT_IN_DOUBLE ((int64_t)1 << 53)

/* Returns the index after the digits that begin at `from`, or 0 if there are none or too many. */
static inline size_t read_digits(Text text, size_t from, uint64_t *value)
{
    uint64_t sum = 0;
    size_t i = from;
    for (; i < text.size && is_digit(text.at[i]); i++)
        if (__builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, text.at[i] - '0', &sum))
            return 0;
    *value = sum;
    return i > from ? i : 0;
}

bool number_take_unsigned(Text *text, uint64_t *value)
{
    uint64_t sum;
    size_t end = read_digits(*text, 0, &sum);
    if (!end)
        return false;
    *text = text_after(*text, end);
    *value = sum;
    return true;
}

bool number_take_signed(Text *text, int64_t *value)
{
    bool negative = text_starts(*text, "-");
    uint64_t size;
    size_t end = read_digits(*text, negative, &size);
    if (!end || size > (uint64_t)INT64_MAX + negative)
        return false;
    *text = text_after(*text, end);
    *value = (int64_t)(negative ? -size : size);
    return true;
}

static void take_exponent(Text *text, Decimal *value)
{
    Text rest = *text;
    int64_t exponent;
    if (!text_take(&rest, "e") && !text_take(&rest, "E"))
        return;
    text_take(&rest, "+");
    if (!number_take_signed(&rest, &exponent))
        return;
    value->decimals -= (int)CLAMP(exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT);
    *text = rest;
}

bool number_take_decimal(Text *text, Decimal *value)
{
    Text rest = *text;
    bool negative = text_take(&rest, "-"), point = false, any = false;
    if (!negative)
        text_take(&rest, "+");
    *value = (Decimal){0};
    for (int kept = 0; rest.size; rest = text_after(rest, 1)) {
        if (rest.at[0] == '.' && !point && !text_starts(rest, "..")) {
            point = true;
            continue;
        }
        if (!is_digit(rest.at[0]))
            break;
        any = true;
        if (kept < MOST_DIGITS) {
            value->digits = value->digits * 10 + (rest.at[0] - '0');
            value->decimals += point;
            kept += value->digits != 0;
        } else {
            value->decimals -= !point;
        }
    }
    if (!any)
        return false;
    take_exponent(&rest, value);
    value->digits = negative ? -value->digits : value->digits;
    *text = rest;
    return true;
}

bool number_unsigned(Text text, uint64_t *value)
{
    return number_take_unsigned(&text, value) && !text.size;
}

bool number_signed(Text text, int64_t *value)
{
    return number_take_signed(&text, value) && !text.size;
}

bool number_real(Text text, double *value)
{
    Decimal decimal;
    if (!number_take_decimal(&text, &decimal) || text.size)
        return false;
    *value = decimal_real(decimal);
    return isfinite(*value);
}

Decimal decimal_shortest(Decimal value)
{
    if (!value.digits)
        return (Decimal){0};
    while (value.decimals > 0 && value.digits % 10 == 0) {
        value.digits /= 10;
        value.decimals--;
    }
    return value;
}

bool decimal_scale(Decimal value, int decimals, Wide *scaled)
{
    Wide size = value.digits < 0 ? -value.digits : value.digits;
    for (; size && value.decimals < decimals; value.decimals++) {
        if (size > WIDE_LIMIT / 10)
            return false;
        size *= 10;
    }
    for (; size && value.decimals > decimals; value.decimals--)
        size = (size + (value.decimals == decimals + 1 ? 5 : 0)) / 10;
    *scaled = value.digits < 0 ? -size : size;
    return true;
}

static char *put_digits(char *end, UnsignedWide value)
{
    for (; value > UINT64_MAX; value /= 10)
        *--end = (char)('0' + (int)(value % 10));
    uint64_t small = (uint64_t)value;
    for (; small >= 100; small /= 100) {
        unsigned pair = (unsigned)(small % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + small % 10);
    if (small >= 10)
        *--end = (char)('0' + small / 10);
    return end;
}

/* Adds the sign and returns the digits, which lie in `room`. */
static Text sign_and_digits(Buffer *buffer, Wide value, char room[WIDE_DIGITS])
{
    if (value < 0)
        buffer_byte(buffer, '-');
    char *end = room + WIDE_DIGITS;
    return text_between(put_digits(end, (UnsignedWide)(value < 0 ? -value : value)), end);
}

double decimal_real(Decimal value)
{
    if (value.digits < EXACT_IN_DOUBLE && value.digits > -EXACT_IN_DOUBLE && value.decimals >= 0 &&
        value.decimals < (int)COUNT(POWER_OF_TEN))
        return (double)(int64_t)value.digits / (double)POWER_OF_TEN[value.decimals];
    /* Without a point, the locale cannot affect strtod. */
    Buffer spelled = {0};
    number_add(&spelled, value.digits);
    buffer_format(&spelled, "e%d", -value.decimals);
    double real = strtod(buffer_terminated(&spelled), NULL);
    buffer_free(&spelled);
    return real;
}

/* Eight digits at once, the most significant in the first byte, each from 0 to 9. */
static inline uint64_t spread_digits(uint64_t value)
{
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x7f0000007f;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0xf000f000f000f;
    return tens | (twos - tens * 10) << 8;
}

/* Of such digits, but for the last. */
static inline size_t leading_zeros(uint64_t digits)
{
    return (size_t)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
}

static inline void store128(char *at, UnsignedWide bytes)
{
    store64(at, (uint64_t)bytes);
    store64(at + 8, (uint64_t)(bytes >> 64));
}

void number_add(Buffer *buffer, Wide value)
{
    if (RARELY(value < 0 || value >= POWER_OF_TEN[16])) {
        char room[WIDE_DIGITS];
        buffer_add(buffer, sign_and_digits(buffer, value, room));
        return;
    }
    uint64_t small = (uint64_t)value;
    char *at = buffer_room(buffer, 16);
    uint64_t head = spread_digits(small < EIGHT_DIGITS ? small : small / EIGHT_DIGITS);
    size_t skipped = leading_zeros(head);
    store64(at, (head | ZEROS) >> 8 * skipped);
    buffer->count += 8 - skipped;
    if (small >= EIGHT_DIGITS) {
        store64(at + 8 - skipped, spread_digits(small % EIGHT_DIGITS) | ZEROS);
        buffer->count += 8;
    }
}

/* It has up to 16 digits, of which one at least is before the point. */
static inline void add_short_decimal(Buffer *buffer, uint64_t value, size_t decimals)
{
    uint64_t head = value < EIGHT_DIGITS ? 0 : spread_digits(value / EIGHT_DIGITS),
             tail = spread_digits(value % EIGHT_DIGITS);
    size_t zeros = head ? leading_zeros(head) : 8 + leading_zeros(tail),
           skipped = MIN(zeros, 15 - decimals), whole = 16 - decimals - skipped;
    UnsignedWide digits = (UnsignedWide)(tail | ZEROS) << 64 | head | ZEROS;
    char *at = buffer_room(buffer, 32);
    store128(at, digits >> 8 * skipped);
    at[whole] = '.';
    store128(at + whole + 1, digits >> 8 * (16 - decimals));
    buffer->count += whole + 1 + decimals;
}

/* Writes all of the decimals. */
static void add_pointed(Buffer *buffer, Wide digits, int scale)
{
    if (digits < 0) {
        buffer_byte(buffer, '-');
        digits = -digits;
    }
    size_t from = buffer->count, decimals = (size_t)abs(scale);
    if (scale > 0 && decimals < 16 && digits < POWER_OF_TEN[16]) {
        add_short_decimal(buffer, (uint64_t)digits, decimals);
        return;
    }
    number_add(buffer, digits);
    if (scale <= 0) {
        if (decimals && digits)
            buffer_repeat(buffer, '0', decimals);
        return;
    }
    size_t size = buffer->count - from, moved = MIN(size, decimals);
    size_t inserted = size > decimals ? 1 : decimals - size + 2;
    char *end = buffer_room(buffer, inserted);
    memmove(end - moved + inserted, end - moved, moved);
    if (size <= decimals)
        memset(end - moved, '0', inserted);
    buffer->count += inserted;
    buffer->at[buffer->count - decimals - 1] = '.';
}

void number_add_decimal_parts(Buffer *buffer, Wide digits, int decimals)
{
    add_pointed(buffer, digits, decimals);
    if (decimals <= 0)
        return;
    while (LAST(*buffer) == '0')
        buffer->count--;
    buffer->count -= LAST(*buffer) == '.';
}

void number_add_fixed_parts(Buffer *buffer, Wide digits, int decimals, int places)
{
    int dropped = decimals - places;
    Wide rounded;
    if (dropped > 0 && dropped < (int)COUNT(POWER_OF_TEN) && digits >= 0 &&
        digits < INT64_MAX / 2) {
        int64_t unit = POWER_OF_TEN[dropped];
        digits = ((int64_t)digits + unit / 2) / unit;
        decimals = places;
    } else if (dropped > 0 && decimal_scale((Decimal){digits, decimals}, places, &rounded)) {
        digits = rounded;
        decimals = places;
    }
    add_pointed(buffer, digits, decimals);
    if (places > 0 && decimals <= 0)
        buffer_byte(buffer, '.');
    if (places > decimals)
        buffer_repeat(buffer, '0', (size_t)(places - MAX(decimals, 0)));
}

void number_add_real(Buffer *buffer, double value)
{
    for (int decimals = 0; decimals <= 9; decimals += 3) {
        double scaled = value * (double)POWER_OF_TEN[decimals];
        if (!(fabs(scaled) < 1e15))
            break;
        Decimal guess = {(int64_t)(scaled + copysign(0.5, scaled)), decimals};
        if (decimal_real(guess) == value) {
            number_add_decimal(buffer, guess);
            return;
        }
    }
    char spelled[32];
    snprintf(spelled, sizeof spelled, "%.15g", value);
    if (strtod(spelled, NULL) != value)
        snprintf(spelled, sizeof spelled, "%.17g", value);
    buffer_string(buffer, spelled);
}
