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

static int digit_count(Wide value)
{
    int count = 1;
    for (value = value < 0 ? -value : value; value >= POWER_OF_TEN[18]; value /= 10)
        count++;
    for (int i = 1; (int64_t)value >= POWER_OF_TEN[i]; i++)
        count++;
    return count;
}

/* The decimals of the largest unit in which the time is at least one. */
static int fitting_unit(Wide ticks, int decimals)
{
    int below_second = decimals - digit_count(ticks) + 1;
    return ticks ? CLAMP((below_second + 2) / 3, 0, SECOND_FRACTIONS - 1) * 3 : 0;
}

static Label with_unit(Decimal value, int places, const char *unit)
{
    /* Large enough that the buffer never has to grow. */
    char room[128];
    Buffer buffer = {room, 0, sizeof room};
    if (places < 0)
        number_add_decimal(&buffer, value);
    else
        number_add_fixed(&buffer, value, places);
    buffer_add(&buffer, places < 0 ? TEXT("") : TEXT(" "));
    buffer_string(&buffer, unit);
    Label label = {0};
    memcpy(label.text, room, MIN(buffer.count, sizeof label.text - 1));
    return label;
}

Label units_time(Wide ticks, int decimals)
{
    if (!ticks)
        return (Label){"0"};
    Wide carried = ticks + ticks / 1999; /* has a digit more if rounding to three gives one */
    int unit = fitting_unit(carried, decimals);
    Decimal value = {ticks, decimals - unit};
    int places = 3 - (digit_count(carried) - value.decimals);
    return with_unit(value, CLAMP(places, 0, MAX(value.decimals, 0)), units_time_name(unit));
}

Label units_instant(Time ticks, int decimals, Time step, Time largest)
{
    int unit = fitting_unit(largest, decimals);
    int places = decimals - unit - digit_count(MAX(step, 1)) + 1;
    return with_unit((Decimal){ticks, decimals - unit}, MAX(places, 0), units_time_name(unit));
}

Label units_time_exact(Time ticks, int decimals)
{
    int unit = fitting_unit(ticks, decimals);
    return with_unit((Decimal){ticks, decimals - unit}, -1, units_time_name(unit));
}

Label units_bytes(Wide bytes)
{
    static const char *const NAMES[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; fabs(value) >= 1024 && unit + 1 < COUNT(NAMES); unit++)
        value /= 1024;
    int places = !unit || fabs(value) >= 100 ? 0 : fabs(value) >= 10 ? 1 : 2;
    Decimal rounded = {(Wide)round(value * (double)POWER_OF_TEN[places]), places};
    return with_unit(rounded, places, NAMES[unit]);
}

Label units_percent(double share)
{
    if (share > 0 && share < 0.0005)
        return (Label){"<0.1%"};
    Label label;
    snprintf(label.text, sizeof label.text, "%.1f%%", share * 100);
    return label;
}

Label units_count(Wide count)
{
    Label plain = with_unit((Decimal){count, 0}, -1, ""), label = {0};
    size_t size = strlen(plain.text), used = 0;
    for (size_t i = 0; i < size; i++) {
        label.text[used++] = plain.text[i];
        if (is_digit(plain.text[i]) && i + 1 < size && (size - i - 1) % 3 == 0)
            label.text[used++] = ',';
    }
    return label;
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
