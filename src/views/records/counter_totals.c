#include "views/records/counter_totals.h"

#include "analysis/counters.h"
#include "trace/choice.h"
#include "trace/derive.h"
#include "views/records/counter_choice.h"

typedef struct {
    Scope *scope;
    Table *table;
    CounterQuestion question;
    CounterChoice choice;
    uint32_t *listed; /* by type; other counters are there only for the formulas */
    const char *state_column;
} Totalling;

static bool choose_states(Totalling *totalling, Text key)
{
    Scope states = *totalling->scope;
    states.request.type = NULL;
    totalling->state_column = text_is(key, "state") ? "state" : "function";
    totalling->question.states.count = 0;
    if (text_is(key, "function"))
        return scope_stack_types(&states, &totalling->question.states);
    return scope_types(&states, KIND_STATE, &totalling->question.states);
}

static bool read_keys(Totalling *totalling)
{
    for (size_t i = 0; i < list_count(totalling->scope->request.by); i++) {
        Text key = totalling->scope->request.by->at[i];
        totalling->question.by_lane |= text_is(key, "lane");
        totalling->question.by_rank |= text_is(key, "rank") || text_is(key, "lane");
        if (text_is(key, "state") || text_is(key, "function")) {
            if (!choose_states(totalling, key))
                return false;
        } else if (!text_is(key, "name") && !text_is(key, "rank") && !text_is(key, "lane")) {
            return FAIL(totalling->scope->error, ERROR_USAGE,
                        "counters go by name, state, function, rank or lane, not by '%.*s'",
                        SHOWN(key));
        }
    }
    return scope_allows_ranks(totalling->scope,
                              totalling->question.by_rank && !totalling->question.by_lane);
}

static bool has_type(const Ids *types, TypeId type)
{
    for (size_t i = 0; i < types->count; i++)
        if (types->at[i] == type)
            return true;
    return false;
}

static bool add_operands(Totalling *totalling)
{
    Ids *types = &totalling->choice.types;
    totalling->listed = choice_places(totalling->scope->trace, types);
    EACH (formula, totalling->choice.formulas)
        for (size_t column = FORMULA_COUNTERS; column < (*formula)->count; column++)
            if (expression_columns((*formula)->expression) >> column & 1 &&
                !has_type(types, (*formula)->operands[column]))
                *PUSH(*types) = (*formula)->operands[column];
    return derive_tracks(totalling->scope->trace, types->at, types->count, totalling->scope->work,
                         totalling->scope->error);
}

static void add_row(const Totalling *totalling, const CounterTotal *total, Cell name, Cell count,
                    Cell value)
{
    const Trace *trace = totalling->scope->trace;
    Cell *cell = table_add_row(totalling->table);
    if (totalling->question.by_rank)
        *cell++ = cell_rank(trace, total->lane);
    if (totalling->question.by_lane)
        *cell++ = cell_lane(trace, total->lane);
    if (totalling->state_column)
        *cell++ = total->state ? cell_name(trace, total->state) : cell_text(TEXT("(no state)"));
    cell[0] = name;
    cell[1] = count;
    cell[2] = value;
}

/* A formula is applied to the totals, so that IPC is all instructions over all cycles. */
static Cell apply_formula(const Trace *trace, const Formula *formula, const CounterTotal *first,
                          const CounterTotal *end)
{
    Cell operands[MOST_TABLE_COLUMNS] = {NO_CELL}, value;
    for (size_t column = FORMULA_COUNTERS; column < formula->count; column++) {
        for (const CounterTotal *total = first; total < end; total++) {
            if (!(expression_columns(formula->expression) >> column & 1) ||
                trace_type(trace, formula->operands[column])->name !=
                    trace_type(trace, total->type)->name)
                continue;
            operands[column] = counter_total_value(trace, total);
            operands[FORMULA_DURATION] = cell_time(trace, total->time);
        }
    }
    expression_values(formula->expression, (CellRows){operands, 0, 1, 0}, &value);
    return value;
}

static void add_group(const Totalling *totalling, const CounterTotal *first,
                      const CounterTotal *end)
{
    const Trace *trace = totalling->scope->trace;
    for (const CounterTotal *total = first; total < end; total++)
        if (totalling->listed[total->type])
            add_row(totalling, total, cell_name(trace, trace_type(trace, total->type)->name),
                    cell_number(total->count), counter_total_value(trace, total));
    EACH (formula, totalling->choice.formulas) {
        Cell value = apply_formula(trace, *formula, first, end);
        if (value.tag)
            add_row(totalling, first,
                    cell_text(text_keep(&totalling->table->arena, (*formula)->name)), NO_CELL,
                    value);
    }
}

static void add_columns(const Totalling *totalling)
{
    static const Column LANE[] = {{"rank", UNIT_NUMBER, COLUMN_OPTIONAL, .role = HOLDS_RANK},
                                  {"lane", UNIT_TEXT, .role = HOLDS_LANE}};
    static const Column FIGURES[] = {{"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_FIGURES},
                                     {"count", UNIT_COUNT, 0},
                                     {"value", UNIT_COUNT, 0}};
    table_add_columns(totalling->table, LANE,
                      (size_t)totalling->question.by_rank + totalling->question.by_lane);
    table_add_columns(totalling->table,
                      &(Column){totalling->state_column, UNIT_TEXT, COLUMN_COLOURED},
                      totalling->state_column != NULL);
    table_add_columns(totalling->table, FIGURES, COUNT(FIGURES));
}

bool counter_totals_table(Scope *scope, Table *table)
{
    Totalling totalling = {.scope = scope, .table = table, .question.selection = &scope->selection};
    bool made = read_keys(&totalling) &&
                counter_choice_find(scope, scope->request.type, &totalling.choice) &&
                add_operands(&totalling);
    totalling.question.counters = totalling.choice.types;
    CounterTotals totals =
        made ? counters_total(scope->trace, &totalling.question, scope->work) : (CounterTotals){0};
    add_columns(&totalling);
    for (size_t first = 0, next; first < totals.count && !work_stopped(scope->work); first = next) {
        for (next = first; next < totals.count && totals.at[next].group == totals.at[first].group &&
                           totals.at[next].state == totals.at[first].state;)
            next++;
        add_group(&totalling, totals.at + first, totals.at + next);
    }
    table_note(table, "Hardware counters are summed; other counters are averaged over time.");
    free(totals.at);
    free(totalling.listed);
    free(totalling.question.states.at);
    counter_choice_free(&totalling.choice);
    return made;
}
