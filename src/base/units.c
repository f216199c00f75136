#include "base/units.h"

#include <math.h>
#include <stdio.h>

static const struct Unit {
    const char *name;
    Dimension dimension;
    int decimals;
    int64_t factor;
} UNITS[] = {
    {"s", DIMENSION_TIME, -9, 1},         {"ms", DIMENSION_TIME, -6, 1},
    {"us", DIMENSION_TIME, -3, 1},        {"ns", DIMENSION_TIME, 0, 1},
    {"ps", DIMENSION_TIME, 3, 1},         {"fs", DIMENSION_TIME, 6, 1},
    {"µs", DIMENSION_TIME, -3, 1},        {"min", DIMENSION_TIME, -9, 60},
    {"h", DIMENSION_TIME, -9, 3600},      {"%", DIMENSION_PERCENT, 2, 1},
    {"B", DIMENSION_SIZE, 0, 1},          {"kB", DIMENSION_SIZE, -3, 1},
    {"KB", DIMENSION_SIZE, -3, 1},        {"MB", DIMENSION_SIZE, -6, 1},
    {"GB", DIMENSION_SIZE, -9, 1},        {"TB", DIMENSION_SIZE, -12, 1},
    {"k", DIMENSION_SIZE, 0, 1L << 10},   {"K", DIMENSION_SIZE, 0, 1L << 10},
    {"KiB", DIMENSION_SIZE, 0, 1L << 10}, {"M", DIMENSION_SIZE, 0, 1L << 20},
    {"MiB", DIMENSION_SIZE, 0, 1L << 20}, {"G", DIMENSION_SIZE, 0, 1L << 30},
    {"GiB", DIMENSION_SIZE, 0, 1L << 30}, {"T", DIMENSION_SIZE, 0, 1L << 40},
    {"TiB", DIMENSION_SIZE, 0, 1L << 40},
};

/* The first entries of UNITS, a factor of 1000 apart. */
enum { SECOND_FRACTIONS = 6 };

static const struct Unit *find_unit(Text name)
{
    for (size_t i = 0; name.size && i < COUNT(UNITS); i++)
        if (UNITS[i].name[0] == name.at[0] && text_is(name, UNITS[i].name))
            return &UNITS[i];
    return NULL;
}

bool units_take(Text *text, Quantity *quantity)
{
    *quantity = (Quantity){0};
    if (!number_take_decimal(text, &quantity->value))
        return false;
    Text rest = *text;
    text_take(&rest, " ");
    Text name = {rest.at, text_starts(rest, "%")};
    while (name.size < rest.size && rest.at[0] != '%' &&
           (is_word(rest.at[name.size]) || rest.at[name.size] & 0x80))
        name.size++;
    const struct Unit *unit = find_unit(name);
    if (!unit)
        return !name.size || name.at != text->at;
    if (unit->factor > 1 && fabs((double)quantity->value.digits) > 1e24)
        return false;
    quantity->value.digits *= unit->factor;
    quantity->value.decimals += unit->decimals;
    quantity->dimension = unit->dimension;
    *text = text_after(rest, name.size);
    return true;
}

bool units_time_decimals(Text unit, int *decimals)
{
    const struct Unit *found = find_unit(unit);
    if (!found || found->dimension != DIMENSION_TIME || found->factor != 1)
        return false;
    *decimals = found->decimals + NANOSECOND_DECIMALS;
    return true;
}

const char *units_time_name(int decimals)
{
    return UNITS[CLAMP(decimals / 3, 0, SECOND_FRACTIONS - 1)].name;
}

static inline int digit_count(Wide value)
{
    int count = 0;
    for (value = value < 0 ? -value : value; RARELY(value >= POWER_OF_TEN[18]); value /= 10)
        count++;
    /* 1233 / 4096 is the logarithm of 2, so this is the number of digits or one less. */
    int least = (64 - __builtin_clzll((uint64_t)value | 1)) * 1233 >> 12;
    return count + least + ((int64_t)(value | 1) >= POWER_OF_TEN[least]);
}

/* The decimals of the largest unit in which the time is at least one. */
static inline int fitting_unit(Wide ticks, int decimals)
{
    int below_second = decimals - digit_count(ticks) + 1;
    return ticks ? CLAMP((below_second + 2) / 3, 0, SECOND_FRACTIONS - 1) * 3 : 0;
}

static inline void add_with_unit(Buffer *buffer, Decimal value, int places, const char *unit)
{
    number_add_fixed(buffer, value, places);
    buffer_byte(buffer, ' ');
    while (*unit)
        buffer_byte(buffer, *unit++);
}

/* Its room is so large that it never has to grow. */
#define LABEL_BUFFER ((Buffer){(char[128]){0}, 0, 128})

static Label label_of(const Buffer *buffer)
{
    Label label = {0};
    memcpy(label.text, buffer->at, MIN(buffer->count, sizeof label.text - 1));
    return label;
}

void units_add_time(Buffer *buffer, Wide ticks, int decimals)
{
    if (!ticks) {
        buffer_byte(buffer, '0');
        return;
    }
    /* It has a digit more if rounding to three gives one. */
    Wide carried = ticks + (ticks == (int64_t)ticks ? (int64_t)ticks / 1999 : ticks / 1999);
    int unit = fitting_unit(carried, decimals);
    Decimal value = {ticks, decimals - unit};
    int places = 3 - (digit_count(carried) - value.decimals);
    add_with_unit(buffer, value, CLAMP(places, 0, MAX(value.decimals, 0)), units_time_name(unit));
}

Label units_time(Wide ticks, int decimals)
{
    Buffer buffer = LABEL_BUFFER;
    units_add_time(&buffer, ticks, decimals);
    return label_of(&buffer);
}

void units_add_instant(Buffer *buffer, Time ticks, int decimals, Time step, Time largest)
{
    int unit = fitting_unit(largest, decimals);
    int places = decimals - unit - digit_count(MAX(step, 1)) + 1;
    add_with_unit(buffer, (Decimal){ticks, decimals - unit}, MAX(places, 0), units_time_name(unit));
}

Label units_instant(Time ticks, int decimals, Time step, Time largest)
{
    Buffer buffer = LABEL_BUFFER;
    units_add_instant(&buffer, ticks, decimals, step, largest);
    return label_of(&buffer);
}

Label units_time_exact(Time ticks, int decimals)
{
    Buffer buffer = LABEL_BUFFER;
    int unit = fitting_unit(ticks, decimals);
    number_add_decimal(&buffer, (Decimal){ticks, decimals - unit});
    buffer_string(&buffer, units_time_name(unit));
    return label_of(&buffer);
}

void units_add_bytes(Buffer *buffer, Wide bytes)
{
    static const char *const NAMES[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; fabs(value) >= 1024 && unit + 1 < COUNT(NAMES); unit++)
        value /= 1024;
    int places = !unit || fabs(value) >= 100 ? 0 : fabs(value) >= 10 ? 1 : 2;
    Decimal rounded = {(Wide)round(value * (double)POWER_OF_TEN[places]), places};
    add_with_unit(buffer, rounded, places, NAMES[unit]);
}

Label units_bytes(Wide bytes)
{
    Buffer buffer = LABEL_BUFFER;
    units_add_bytes(&buffer, bytes);
    return label_of(&buffer);
}

Label units_percent(double share)
{
    if (share > 0 && share < 0.0005)
        return (Label){"<0.1%"};
    Label label;
    snprintf(label.text, sizeof label.text, "%.1f%%", share * 100);
    return label;
}

void units_add_count(Buffer *buffer, Wide count)
{
    if (count > -1000 && count < 1000) {
        number_add(buffer, count);
        return;
    }
    units_add_count(buffer, count / 1000);
    /* As in 1,007: the 1 before the last three digits gives way to the comma. */
    number_add(buffer, 1000 + abs((int)(count % 1000)));
    buffer->at[buffer->count - 4] = ',';
}

Label units_count(Wide count)
{
    Buffer buffer = LABEL_BUFFER;
    units_add_count(&buffer, count);
    return label_of(&buffer);
}

Time units_round_step(Time least)
{
    static const int LEADS[] = {1, 2, 5};
    for (size_t power = 0; power < COUNT(POWER_OF_TEN); power++)
        for (size_t i = 0; i < COUNT(LEADS); i++)
            if (POWER_OF_TEN[power] * LEADS[i] >= least)
                return POWER_OF_TEN[power] * LEADS[i];
    return least;
}
