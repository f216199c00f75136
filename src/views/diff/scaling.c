#include "views/diff/scaling.h"

#include "analysis/scaling.h"
#include "views/runs.h"

#include <math.h>

enum { RUN, FILE_NAME, RANKS, LANES, LENGTH, FIRST_RATIO };

static const Column COLUMNS[] = {
    {"run", UNIT_TEXT, COLUMN_PINNED},
    {"file", UNIT_TEXT, COLUMN_TAIL | COLUMN_REDUNDANT},
    {"ranks", UNIT_COUNT, COLUMN_OPTIONAL},
    {"lanes", UNIT_COUNT, COLUMN_DETAIL},
    {"time_ns", UNIT_SPAN, 0},
    {"speedup", UNIT_NUMBER, 0},
    {"parallel_eff", UNIT_SHARE, COLUMN_NEEDED},
    {"load_balance", UNIT_SHARE, COLUMN_NEEDED},
    {"comm_eff", UNIT_SHARE, COLUMN_NEEDED},
    {"comp_scale", UNIT_SHARE, COLUMN_NEEDED},
    {"global_eff", UNIT_SHARE, COLUMN_NEEDED | COLUMN_REDUNDANT},
    {"inst_scale", UNIT_SHARE, COLUMN_NEEDED | COLUMN_OPTIONAL},
    {"ipc_scale", UNIT_SHARE, COLUMN_NEEDED | COLUMN_OPTIONAL},
    {"freq_scale", UNIT_SHARE, COLUMN_NEEDED | COLUMN_OPTIONAL},
};

typedef struct {
    const Trace *trace;
    Time length;
    size_t lanes;
    RunFigures figures;
    Error lack; /* why it has no efficiency */
} Run;

static bool measure(const Scope *scope, size_t index, bool counted, Run *run)
{
    Scope own;
    bool opened = runs_open(scope, index, &own);
    Window window = own.selection.window;
    *run = (Run){own.trace, window.to - window.from, own.selection.lanes.count};
    if (opened)
        (void)!scaling_measure(&run->figures, own.trace, &own.selection, counted, own.work,
                               &run->lack);
    scope_close(&own);
    return opened && work_finished(scope->work, scope->error);
}

static void add_row(Table *table, size_t index, const Run *run, const RunFigures *first)
{
    const RunFigures *own = &run->figures;
    double computation = first->useful_seconds / own->useful_seconds;
    double ratios[] = {
        first->seconds / own->seconds,
        own->factors.parallel,
        own->factors.balance,
        own->factors.communication,
        computation,
        computation * own->factors.parallel,
        first->instructions / own->instructions,
        own->instructions / own->cycles / (first->instructions / first->cycles),
        own->cycles / own->useful_seconds / (first->cycles / first->useful_seconds),
    };
    Cell *row = table_add_row(table);
    row[RUN] = cell_text(text_format(&table->arena, "%c", runs_letter(index)));
    row[FILE_NAME] = cell_text(text_of(run->trace->title));
    row[RANKS] = run->trace->ranks ? cell_number(run->trace->ranks) : NO_CELL;
    row[LANES] = cell_number(run->lanes);
    row[LENGTH] = cell_time(run->trace, run->length);
    for (size_t i = 0; i < COUNT(ratios); i++)
        row[FIRST_RATIO + i] = isfinite(ratios[i]) ? cell_real(ratios[i]) : NO_CELL;
}

bool scaling_table(const Scope *scope, Table *table)
{
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    if (!scope->runs.at[0]->ranks)
        table->columns[LANES].flags = 0;
    RunFigures first = {0};
    for (size_t index = 0; index < scope->runs.count; index++) {
        Run run;
        if (!measure(scope, index, !index || isfinite(first.cycles), &run))
            return false;
        first = index ? first : run.figures;
        add_row(table, index, &run, &first);
        if (run.lack.kind)
            table_note(table, "The efficiency of %c is unavailable: %s.", runs_letter(index),
                       run.lack.message);
    }
    return true;
}

static void note_change(Table *table, const char *metric, double before, double after)
{
    table_note(table, "%s: %s to %s (%+.1f points).", metric, units_percent(before).text,
               units_percent(after).text, (after - before) * 100);
}

static void note_efficiency(Table *table, const RunFigures *a, const RunFigures *b, char last)
{
    note_change(table, "Parallel efficiency", a->factors.parallel, b->factors.parallel);
    note_change(table, "Load balance", a->factors.balance, b->factors.balance);
    note_change(table, "Communication efficiency", a->factors.communication,
                b->factors.communication);
    double scalability = a->useful_seconds / b->useful_seconds;
    table_note(table,
               "If both did the same work, computation scalability is %s and %c's global "
               "efficiency %s.",
               units_percent(scalability).text, last,
               units_percent(scalability * b->factors.parallel).text);
}

bool scaling_notes(const Scope *scope, Table *table)
{
    Run runs[2];
    size_t last = scope->runs.count - 1;
    if (!measure(scope, 0, false, &runs[0]) || !measure(scope, last, false, &runs[1]))
        return false;
    for (size_t i = 0; i < COUNT(runs); i++)
        table_note(table, "%c%s is %s: %s, %s.", runs_letter(i * last),
                   i * last > 1 ? ", in the b columns," : "", runs[i].trace->title,
                   runs_size(runs[i].trace).text,
                   units_time(runs[i].length, runs[i].trace->decimals).text);
    const Error *lack = runs[0].lack.kind ? &runs[0].lack : &runs[1].lack;
    if (lack->kind)
        table_note(table, "The change in efficiency is unavailable: %s.", lack->message);
    else
        note_efficiency(table, &runs[0].figures, &runs[1].figures, runs_letter(last));
    return true;
}
