#include "views/records/counter_notes.h"

#include "table/caveats.h"
#include "views/view.h"

/* Of one counter or one formula, over all rows. */
typedef struct {
    Wide time;
    uint64_t count, impossible;
    Name misread; /* a formula's first counter that has impossible readings */
} Extent;

static void note_misread(Table *table, const Extent *counters)
{
    enum { MOST_NAMES = 4 };
    const Trace *trace = table->trace;
    Buffer names = {0};
    uint64_t readings = 0, found = 0;
    for (TypeId id = 0; id < trace_type_count(trace); id++) {
        readings += counters[id].impossible;
        if (counters[id].impossible && found++ < MOST_NAMES)
            buffer_format(&names, "%s%s", names.count ? ", " : "",
                          trace_text(trace, trace_type(trace, id)->name).at);
    }
    if (found)
        table_note(table,
                   UNAVAILABLE "totals of %s%s, because the tracer misread them: %s of the "
                               "readings are more than any hardware can count.",
                   buffer_terminated(&names), found > MOST_NAMES ? " and more" : "",
                   units_count(readings).text);
    for (TypeId id = 0; id < trace_type_count(trace); id++)
        if (counters[id].impossible)
            caveats_add_missing_rows(table, LAST(table->notes))[table_column(table, "name")] =
                cell_name(trace, trace_type(trace, id)->name);
    buffer_free(&names);
}

/* Only a difference that shows in a rounded share is worth a word. */
static void note_partial(Table *table, const Extent *counters)
{
    const Trace *trace = table->trace;
    TypeId least = NO_TYPE, most = NO_TYPE;
    for (TypeId id = 0; id < trace_type_count(trace); id++) {
        const Type *type = trace_type(trace, id);
        if (!counters[id].time || type->origin != ORIGIN_EVENTS ||
            trace_type(trace, type->source)->meaning != MEANING_INCREASE)
            continue;
        least = least == NO_TYPE || counters[id].time < counters[least].time ? id : least;
        most = most == NO_TYPE || counters[id].time > counters[most].time ? id : most;
    }
    if (least != NO_TYPE && 100 * counters[least].time < 99 * counters[most].time)
        table_note(table,
                   "Each total is of the time that its counter was on: %s for %s, but %s for %s. A "
                   "formula uses only the time that has all its counters.",
                   trace_text(trace, trace_type(trace, most)->name).at,
                   units_time(counters[most].time, trace->decimals).text,
                   trace_text(trace, trace_type(trace, least)->name).at,
                   units_time(counters[least].time, trace->decimals).text);
}

static void note_formula(Table *table, const Formula *formula, const Extent *extent)
{
    if (extent->misread)
        table_note(table, UNAVAILABLE "%.*s, because the tracer misread %s.", SHOWN(formula->name),
                   trace_text(table->trace, extent->misread).at);
    else if (!extent->count)
        table_note(table, UNAVAILABLE "%.*s, because no lane has all its counters at one time.",
                   SHOWN(formula->name));
}

void counter_notes_add(Table *table, const Formulas *formulas, const CounterTotals *totals,
                       uint8_t *unsound)
{
    const Trace *trace = table->trace;
    Extent *counters = NEW(Extent, trace_type_count(trace)),
           *derived = NEW(Extent, formulas->count + 1);
    EACH (total, *totals) {
        Extent *extent = total->formula ? &derived[total->formula] : &counters[total->type];
        extent->time += total->time;
        extent->count += total->count;
        extent->impossible += total->impossible;
        if (total->impossible && !extent->misread)
            extent->misread = trace_type(trace, total->type)->name;
    }
    if (totals->count)
        table_note(
            table,
            "Increases, as of hardware counters, are summed; levels are averaged over time.");
    if (trace->partial)
        table_note(table, "Increases after each lane's last reading are missing.");
    note_partial(table, counters);
    note_misread(table, counters);
    for (size_t place = 1; place <= formulas->count; place++) {
        unsound[place] = derived[place].misread != NO_NAME;
        /* One that nobody asked for is not missed among other rows. */
        if (unsound[place] || !formulas->at[place - 1]->built_in || !totals->count)
            note_formula(table, formulas->at[place - 1], &derived[place]);
    }
    free(counters);
    free(derived);
}
