#include "views/records/counter_totals.h"

#include "analysis/counters.h"
#include "views/records/counter_choice.h"
#include "views/records/counter_notes.h"
#include "views/stack/samples.h"

typedef struct {
    Scope *scope;
    Table *table;
    CounterQuestion question;
    CounterChoice choice;
    uint8_t *unsound; /* by formula, from 1: one of its counters was misread */
    const char *state_column;
} Totalling;

static bool choose_states(Totalling *totalling, Text key)
{
    Scope states = *totalling->scope;
    states.request.type = NULL;
    totalling->state_column = text_is(key, "state") ? "state" : "function";
    totalling->question.states.count = 0;
    if (text_is(key, "sample") && !(states.request.type = samples_type_name(states.trace)))
        return FAIL(states.error, ERROR_UNAVAILABLE, "this trace has no sampled stacks");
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
        if (text_is(key, "state") || text_is(key, "function") || text_is(key, "sample")) {
            if (!choose_states(totalling, key))
                return false;
        } else if (!text_is(key, "name") && !text_is(key, "rank") && !text_is(key, "lane")) {
            return FAIL(totalling->scope->error, ERROR_USAGE,
                        "counters go by name, state, function, sample, rank or lane, not by '%.*s'",
                        SHOWN(key));
        }
    }
    return scope_allows_ranks(totalling->scope,
                              totalling->question.by_rank && !totalling->question.by_lane);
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

static void add_rows(const Totalling *totalling, const CounterTotals *totals)
{
    const Trace *trace = totalling->scope->trace;
    EACH (total, *totals) {
        if (work_stopped(totalling->scope->work))
            return;
        if (!total->formula)
            add_row(totalling, total, cell_name(trace, trace_type(trace, total->type)->name),
                    cell_number(total->count),
                    total->impossible ? NO_CELL : counter_total_value(trace, total));
        if (total->operand != 1 || totalling->unsound[total->formula])
            continue;
        const Formula *formula = totalling->choice.formulas.at[total->formula - 1];
        Cell value = counter_total_formula(trace, formula, total);
        if (value.tag)
            add_row(totalling, total, cell_text(text_keep(&totalling->table->arena, formula->name)),
                    NO_CELL, value);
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

static void note_samples(const Totalling *totalling)
{
    const Trace *trace = totalling->scope->trace;
    const Ids *states = &totalling->question.states;
    if (samples_are(trace, states))
        table_note(totalling->table, "Each increase goes to the function that the next sample "
                                     "found running, so these are estimates.");
    else if (states->count && trace_type(trace, states->at[0])->stack &&
             trace_type_from(trace, ORIGIN_SAMPLED_STACKS) != NO_TYPE)
        table_note(
            totalling->table,
            "These functions are the traced ones; --by sample goes by those that were sampled.");
}

bool counter_totals_table(Scope *scope, Table *table)
{
    Totalling totalling = {.scope = scope, .table = table, .question.selection = &scope->selection};
    bool made =
        read_keys(&totalling) && counter_choice_find(scope, scope->request.type, &totalling.choice);
    totalling.question.counters = totalling.choice.types;
    totalling.question.formulas = &totalling.choice.formulas;
    CounterTotals totals = {0};
    made = made &&
           counters_total(scope->trace, &totalling.question, &totals, scope->work, scope->error);
    add_columns(&totalling);
    totalling.unsound = NEW(uint8_t, totalling.choice.formulas.count + 1);
    if (made) {
        counter_notes_add(table, &totalling.choice.formulas, &totals, totalling.unsound);
        add_rows(&totalling, &totals);
        note_samples(&totalling);
    }
    free(totals.at);
    free(totalling.unsound);
    free(totalling.question.states.at);
    counter_choice_free(&totalling.choice);
    return made;
}
