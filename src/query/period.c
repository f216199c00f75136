#include "query/period.h"

#include "base/buffer.h"

/* A whole number without a unit is in nanoseconds, as in the tables. */
static bool parse_instant(Text text, Quantity *instant)
{
    if (!units_take(&text, instant) || text.size || instant->dimension == DIMENSION_SIZE)
        return false;
    return instant->dimension || decimal_shortest(instant->value).decimals <= 0;
}

static Text unit_of(Text text)
{
    Decimal ignored;
    return number_take_decimal(&text, &ignored) ? text : TEXT("");
}

static bool parse_iterations(Period *period, Text numbers, Error *error)
{
    period->kind = PERIOD_ITERATIONS;
    bool valid = text_take(&numbers, ":") && number_take_unsigned(&numbers, &period->first);
    bool is_range = text_take(&numbers, "-"), is_open = is_range && !numbers.size;
    period->last = is_range ? 0 : period->first;
    if (!valid || (numbers.size && (!is_range || !number_unsigned(numbers, &period->last))))
        return FAIL(error, ERROR_USAGE,
                    "'%.80s' names no iterations; write for example iteration:3, iteration:3-5 or "
                    "iteration:3-",
                    period->typed);
    if (!period->first)
        return FAIL(error, ERROR_USAGE, "there is no iteration 0, as they are counted from 1");
    return is_open || period->first <= period->last ||
           FAIL(error, ERROR_USAGE, "the window '%.80s' ends before it begins", period->typed);
}

bool period_parse(Period *period, const char *text, Error *error)
{
    *period = (Period){.typed = text};
    if (!text)
        return true;
    Text name = text_trim(text_of(text));
    if (text_take(&name, "iteration"))
        return parse_iterations(period, name, error);
    if (text_is(name, "main")) {
        period->kind = PERIOD_MAIN;
        return true;
    }
    const char *dots = strstr(text, "..");
    Text to = text_trim(text_of(dots ? dots + 2 : NULL));
    Buffer from = {0};
    buffer_add(&from, text_trim(text_between(text, dots ? dots : text)));
    if (from.count && !unit_of(buffer_text(&from)).size)
        buffer_add(&from, unit_of(to));
    period->has_from = from.count;
    period->has_to = to.size;
    bool valid = dots && (!from.count || parse_instant(buffer_text(&from), &period->from)) &&
                 (!to.size || parse_instant(to, &period->to));
    buffer_free(&from);
    if (!valid)
        return FAIL(
            error, ERROR_USAGE,
            "'%.80s' is not a time window; write for example 1.5s..2s, ..300ms, 10%%..20%%, "
            "main or iteration:3",
            text);
    bool comparable = (period->from.dimension == DIMENSION_PERCENT) ==
                      (period->to.dimension == DIMENSION_PERCENT);
    if (period->has_from && period->has_to && comparable &&
        decimal_real(period->from.value) > decimal_real(period->to.value))
        return FAIL(error, ERROR_USAGE, "the window '%.80s' ends before it begins", text);
    return true;
}

Period period_of_ticks(const Trace *trace, Time from, Time to)
{
    int decimals = trace->decimals - NANOSECOND_DECIMALS;
    return (Period){.from = {.value = {from, decimals}, .dimension = DIMENSION_TIME},
                    .to = {.value = {to, decimals}, .dimension = DIMENSION_TIME},
                    .has_from = true,
                    .has_to = true};
}

bool period_equal(const Period *a, const Period *b)
{
    if (a->typed || b->typed)
        return a->typed && b->typed && strcmp(a->typed, b->typed) == 0;
    return a->has_from == b->has_from && a->from.value.digits == b->from.value.digits &&
           a->to.value.digits == b->to.value.digits &&
           a->from.value.decimals == b->from.value.decimals;
}

Window period_window(const Period *period, const Trace *trace, Window otherwise)
{
    return (Window){.from = period->has_from ? trace_time(trace, period->from) : otherwise.from,
                    .to = period->has_to ? trace_time(trace, period->to) : otherwise.to};
}

static Label spell_instant(Decimal nanoseconds)
{
    return units_time_exact((Time)nanoseconds.digits, nanoseconds.decimals + NANOSECOND_DECIMALS);
}

const char *period_spell(const Period *period, Arena *arena)
{
    if (period->typed || !period->has_from)
        return period->typed;
    return text_format(arena, "%s..%s", spell_instant(period->from.value).text,
                       spell_instant(period->to.value).text)
        .at;
}
