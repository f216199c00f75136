#include "views/records/state_counters.h"

#include "analysis/counter_stretch.h"
#include "analysis/formula.h"
#include "trace/derive.h"

/* A formula, or else one counter. */
typedef struct {
    const Formula *formula;
    TypeId counter;
} Figure;

typedef struct {
    Formulas formulas;
    size_t first; /* column */
    ARRAY(Figure) figures;
    ColumnSet columns;
} StateCounters;

static Ids counters_of(Figure *figure)
{
    return figure->formula ? figure->formula->counters : (Ids){&figure->counter, 1};
}

/* Each needs a bit of its own in a ColumnSet, and must not hide another column. */
static void add_figure(StateCounters *counters, Table *table, Figure figure, Column column)
{
    if (table->width + 1 >= MOST_TABLE_COLUMNS || table_column(table, column.name) >= 0)
        return;
    column.flags |= COLUMN_ON_REQUEST | COLUMN_DETAIL;
    counters->columns |= column_bit(table->width);
    table_add_columns(table, &column, 1);
    *PUSH(counters->figures) = figure;
}

static void add_counter(StateCounters *counters, Table *table, TypeId id)
{
    const Type *type = trace_type(table->trace, id);
    add_figure(counters, table, (Figure){NULL, id},
               (Column){trace_text(table->trace, type->name).at,
                        type->dimension == DIMENSION_SIZE ? UNIT_BYTES : UNIT_COUNT,
                        type->meaning == MEANING_INCREASE ? COLUMN_SUMMED : 0});
}

/* The formula that is built in is so much per cycle. */
static const char *divisor_of(const Formula *formula, const Trace *trace)
{
    TypeId cycles = formula->built_in ? formula_counter(trace, CYCLES_COUNTER) : NO_TYPE;
    return cycles == NO_TYPE ? NULL : trace_text(trace, trace_type(trace, cycles)->name).at;
}

bool state_counters_add(Scope *scope, Table *table)
{
    const Trace *trace = scope->trace;
    StateCounters *counters = table->own = NEW(StateCounters, 1);
    counters->first = table->width;
    if (!formulas_parse(&counters->formulas, trace, scope->request.derive, scope->error))
        return false;
    EACH (entry, counters->formulas) {
        const Formula *formula = *entry;
        add_figure(counters, table, (Figure){formula, NO_TYPE},
                   (Column){text_keep(&table->arena, formula->name).at, UNIT_NUMBER,
                            .divisor = divisor_of(formula, trace)});
    }
    /* Where there is not room for all, the formulas' own come first. */
    EACH (formula, counters->formulas)
        EACH (id, (*formula)->counters)
            add_counter(counters, table, *id);
    for (TypeId id = 0; id < trace_type_count(trace); id++)
        if (formula_may_use(trace_type(trace, id)))
            add_counter(counters, table, id);
    return true;
}

void state_counters_free(void *own)
{
    StateCounters *counters = own;
    formulas_free(&counters->formulas);
    free(counters->figures.at);
    free(counters);
}

bool state_counters_prepare(const Table *table, ColumnSet wanted)
{
    const StateCounters *counters = table->own;
    Ids types = {0};
    for (size_t i = 0; i < counters->figures.count; i++) {
        Ids own = counters_of(&counters->figures.at[i]);
        for (size_t k = 0; wanted & column_bit(counters->first + i) && k < own.count; k++)
            *PUSH(types) = own.at[k];
    }
    bool made = derive_tracks(table->trace, types.at, types.count, table->work, &(Error){0});
    free(types.at);
    return made;
}

static Cell read_figure(const Figure *figure, StretchReader *reader, const Track *track, size_t row,
                        Work *work)
{
    Cell values[MOST_TABLE_COLUMNS];
    Time from = state_start(track, row), to = state_end(track, row),
         covered = counter_stretch_read(reader, from, to, values, work);
    if (!counter_stretch_is_covered(covered, from, to))
        return NO_CELL;
    return figure->formula ? formula_apply(figure->formula, reader->trace, values, covered)
                           : values[0];
}

static void fill_column(Figure *figure, const Table *table, const Track *track, size_t first,
                        size_t count, Cell *cell)
{
    Ids types = counters_of(figure);
    StretchReader reader = counter_stretch_reader(table->trace, track->lane, &types);
    for (size_t row = first; row < first + count; row++, cell += table->width)
        *cell = counter_stretch_applies(table->trace, track, row)
                    ? read_figure(figure, &reader, track, row, table->work)
                    : NO_CELL;
    counter_stretch_free(&reader);
}

void state_counters_fill(const Fetch *fetch, const Track *track, size_t first, size_t count,
                         Cell *cells)
{
    const Table *table = fetch->table;
    const StateCounters *counters = table->own;
    for (ColumnSet left = fetch->wanted & counters->columns; left; left &= left - 1) {
        size_t column = (size_t)__builtin_ctzll(left);
        if (table->prepared & column_bit(column))
            fill_column(&counters->figures.at[column - counters->first], table, track, first, count,
                        cells + column);
        else
            for (size_t i = 0; i < count; i++)
                cells[i * table->width + column] = NO_CELL;
    }
}
