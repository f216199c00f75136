#include "analysis/counter_stretch.h"

#include "analysis/counter_value.h"

/* A tracer reads its counters a moment before or after a state changes. Readings may overshoot a
 * stretch, or fall short of it, by one part in this many. */
enum { SLACK = 10 };

typedef struct StretchSum {
    Wide increase;
    int decimals;
    double weighted; /* levels, by time */
    Time outside;    /* what its first and last steps have beyond the stretch */
} StretchSum;

StretchReader counter_stretch_reader(const Trace *trace, LaneId lane, const Ids *counters)
{
    return (StretchReader){trace, operands_of(trace, lane, counters, INT64_MIN),
                           NEW(StretchSum, counters->count)};
}

void counter_stretch_free(StretchReader *reader)
{
    free(reader->operands.at);
    free(reader->sums);
}

/* Adds a part of the operand's step. Returns false if that was misread. */
static bool add_part(StretchSum *sum, const Trace *trace, const Operand *operand, Window part,
                     Window stretch)
{
    Cell value = counter_value(operand->type, operand->track, operand->row);
    if (operand->type->meaning != MEANING_INCREASE) {
        sum->weighted += cell_as_real(value) * (double)(part.to - part.from);
        return true;
    }
    Time start = state_start(operand->track, operand->row),
         span = series_get(&operand->track->rows, operand->row, COUNTER_SPAN);
    Decimal increase = cell_as_decimal(value);
    sum->increase += counter_share(increase.digits, part.to - part.from, span);
    sum->decimals = increase.decimals;
    if (part.from < part.to) {
        sum->outside += part.from == stretch.from ? part.from - start : 0;
        sum->outside += part.to == stretch.to ? start + span - part.to : 0;
    }
    return counter_is_possible(trace, increase.digits, span);
}

static Time add_steps(StretchReader *reader, Window stretch, Work *work)
{
    Operands *operands = &reader->operands;
    Time covered = 0;
    operands_seek(operands, stretch.from);
    while (operands_next(operands, work) && operands->from <= stretch.to) {
        /* A reading that takes no time belongs to the stretch that ends there. */
        if (operands->to <= stretch.from)
            continue;
        if (operands->from == stretch.to && operands->to > stretch.to)
            break;
        Window part = {MAX(operands->from, stretch.from), MIN(operands->to, stretch.to)};
        for (size_t i = 0; i < operands->count; i++)
            if (!add_part(&reader->sums[i], reader->trace, &operands->at[i], part, stretch))
                return 0;
        covered += part.to - part.from;
    }
    return covered;
}

/* Most tracers read their counters just as a state changes, so the stretch is one of the next few
 * steps. Returns false unless it is, and no reading without length belongs to it too. */
static inline bool read_exact(Operand *operand, const Trace *trace, Time from, Time to, Cell *value)
{
    enum { NEAR_STEPS = 4 };
    const Track *track = operand->track;
    size_t row = operand->row, last = row + NEAR_STEPS;
    if (!track || operand->type->meaning != MEANING_INCREASE || last + 1 >= track->rows.count)
        return false;
    Time start = state_start(track, row);
    while (start < from && row < last)
        start = state_start(track, ++row);
    if (start != from || series_get(&track->rows, row, COUNTER_SPAN) != to - from ||
        state_end(track, row + 1) == to)
        return false;
    *value = counter_value(operand->type, track, row);
    operand->row = row + 1;
    return counter_is_possible(trace, cell_as_decimal(*value).digits, to - from);
}

HOT static bool read_all_exact(StretchReader *reader, Time from, Time to, Cell *values)
{
    for (size_t i = 0; i < reader->operands.count; i++)
        if (!read_exact(&reader->operands.at[i], reader->trace, from, to, &values[i]))
            return false;
    return true;
}

Time counter_stretch_read(StretchReader *reader, Time from, Time to, Cell *values, Work *work)
{
    if (from < to && read_all_exact(reader, from, to, values))
        return to - from;
    memset(reader->sums, 0, reader->operands.count * sizeof *reader->sums);
    Time covered = from < to ? add_steps(reader, (Window){from, to}, work) : 0;
    for (size_t i = 0; covered && i < reader->operands.count; i++) {
        const StretchSum *sum = &reader->sums[i];
        if (sum->outside > covered / SLACK)
            return 0;
        values[i] = reader->operands.at[i].type->meaning == MEANING_INCREASE
                        ? cell_decimal(sum->increase, sum->decimals)
                        : cell_real(sum->weighted / (double)covered);
    }
    return covered;
}

bool counter_stretch_is_covered(Time covered, Time from, Time to)
{
    return covered && to - from - covered <= (to - from) / SLACK;
}

/* Functions and phases have no role, and count too. Among a tracer's own states, one with no role
 * is some other thing than computing. */
bool counter_stretch_applies(const Trace *trace, const Track *track, size_t row)
{
    const Type *type = trace_type(trace, track->type);
    Role role = trace_role(trace, state_name(track, row));
    bool of_code =
        type->stack || (type->origin != ORIGIN_RECORDED && type->origin != ORIGIN_ACTIVITY);
    return role == ROLE_COMPUTE || (role == ROLE_NONE && of_code);
}
