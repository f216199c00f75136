#include "analysis/counters.h"

#include "trace/derive.h"

static const char *const BUILT_IN[] = {"ipc = PAPI_TOT_INS / PAPI_TOT_CYC"};

static bool is_named(const Formula *formula, const char *name)
{
    for (size_t i = 0; i < formula->count; i++)
        if (strcmp(formula->columns[i].name, name) == 0)
            return true;
    return false;
}

/* Those that the source mentions come first, since there is not room for all. */
static void list_operands(Formula *formula, const Trace *trace)
{
    formula->columns[formula->count++] = (Column){"duration_ns", UNIT_SPAN, 0};
    for (int mentioned = 1; mentioned >= 0; mentioned--) {
        for (TypeId id = 0; id < trace->types.count; id++) {
            const Type *type = &trace->types.at[id];
            for (int alias = 0;
                 type->kind == KIND_COUNTER && type->used && !type->on_request && alias < 2;
                 alias++) {
                const char *name = trace_text(trace, alias ? type->alias : type->name).at;
                if (!*name || (text_find(formula->source, name) != NULL) != mentioned ||
                    formula->count == MOST_TABLE_COLUMNS || is_named(formula, name))
                    continue;
                formula->operands[formula->count] = id;
                formula->columns[formula->count++] = (Column){name, UNIT_NUMBER, 0};
            }
        }
    }
}

void formula_free(Formula *formula)
{
    expression_free(formula->expression);
    free(formula);
}

static bool add_formula(Formulas *formulas, const Trace *trace, Text source, Error *error)
{
    Text body = source, name = text_trim(text_cut(&body, '='));
    if (!name.size || !text_trim(body).size)
        return FAIL(
            error, ERROR_USAGE,
            "--derive needs a name and a formula, as in 'ipc = PAPI_TOT_INS / PAPI_TOT_CYC'");
    EACH (known, *formulas)
        if (text_equal((*known)->name, name))
            return true;
    Formula *formula = NEW(Formula, 1);
    *formula = (Formula){.name = name, .source = source};
    list_operands(formula, trace);
    formula->expression = expression_number(
        body, &(Vocabulary){.columns = formula->columns, .count = formula->count}, error);
    if (!formula->expression)
        expression_explain(error, "--derive", source, (size_t)(body.at - source.at));
    else if (!(expression_columns(formula->expression) >> FORMULA_COUNTERS))
        error_set(error, ERROR_USAGE, "the formula for '%.*s' uses no counter", SHOWN(name));
    else
        return (*PUSH(*formulas) = formula);
    formula_free(formula);
    return false;
}

bool formulas_parse(Formulas *formulas, const Trace *trace, const TextList *sources, Error *error)
{
    for (size_t i = 0; i < list_count(sources); i++)
        if (!add_formula(formulas, trace, sources->at[i], error))
            return false;
    for (size_t i = 0; i < COUNT(BUILT_IN); i++)
        add_formula(formulas, trace, text_of(BUILT_IN[i]), &(Error){0});
    return true;
}

void formulas_free(Formulas *formulas)
{
    EACH (formula, *formulas)
        formula_free(*formula);
    free((void *)formulas->at);
}

typedef struct {
    Trace *trace;
    const Formula *formula;
    Work *work;
    TypeId type;
    Ids columns;  /* those that the expression uses */
    Track **made; /* by lane */
} Deriving;

typedef struct {
    const Track *track;
    size_t row;
} Operand;

typedef struct {
    Track *track;
    Cell *cells;
    Time starts[BATCH_ROWS], ends[BATCH_ROWS];
    size_t count;
} Pending;

static void flush(const Deriving *deriving, Pending *pending)
{
    Cell results[BATCH_ROWS];
    if (pending->count)
        expression_values(deriving->formula->expression,
                          (CellRows){pending->cells, deriving->formula->count, pending->count, 0},
                          results);
    for (size_t i = 0; i < pending->count; i++)
        if (results[i].tag)
            series_add(&pending->track->rows,
                       (int64_t[]){pending->starts[i], pending->ends[i] - pending->starts[i],
                                   real_bits(cell_as_real(results[i]))},
                       COUNTER_VALUE + 1, TEXT(""));
    pending->count = 0;
}

/* Adds the stretch that the operands' current steps share, and moves on. */
static bool take_step(const Deriving *deriving, Operand *operands, Pending *pending)
{
    Time start = INT64_MIN, end = INT64_MAX;
    bool alike = true;
    for (size_t i = 0; i < deriving->columns.count; i++) {
        const Track *track = operands[i].track;
        if (!track || operands[i].row == track->rows.count)
            return false;
        Time from = state_start(track, operands[i].row), to = state_end(track, operands[i].row);
        alike &= !i || (from == start && to == end);
        start = MAX(start, from);
        end = MIN(end, to);
        pending->cells[pending->count * deriving->formula->count + deriving->columns.at[i]] =
            counter_value(&deriving->trace->types.at[track->type], track, operands[i].row);
    }
    pending->cells[pending->count * deriving->formula->count + FORMULA_DURATION] =
        cell_time(deriving->trace, end - start);
    pending->starts[pending->count] = start;
    pending->ends[pending->count] = end;
    pending->count += alike || start < end;
    for (size_t i = 0; i < deriving->columns.count; i++)
        operands[i].row += alike || state_end(operands[i].track, operands[i].row) == end;
    return true;
}

/* Paje may have several variables of one name, each for another type of container. */
static const Track *operand_track(const Trace *trace, LaneId lane, TypeId type)
{
    const Track *own = trace_track(trace, lane, type);
    EACH (entry, trace->lanes.at[lane].tracks) {
        const Type *other = &trace->types.at[entry->type];
        own = !own && other->kind == KIND_COUNTER && !other->on_request &&
                      other->name == trace->types.at[type].name
                  ? entry->track
                  : own;
    }
    return own;
}

HOT static void derive_lane(void *context, size_t lane, size_t worker)
{
    (void)worker;
    const Deriving *deriving = context;
    Trace *trace = deriving->trace;
    Operand operands[MOST_TABLE_COLUMNS];
    for (size_t i = 0; i < deriving->columns.count; i++)
        operands[i] = (Operand){operand_track(trace, (LaneId)lane,
                                              deriving->formula->operands[deriving->columns.at[i]]),
                                0};
    Pending pending = {track_new(&trace->pool, (LaneId)lane, deriving->type, COUNTER_VALUE + 1, 2),
                       NEW_RAW(Cell, BATCH_ROWS * deriving->formula->count)};
    while (!work_stopped(deriving->work) && take_step(deriving, operands, &pending))
        if (pending.count == BATCH_ROWS)
            flush(deriving, &pending);
    flush(deriving, &pending);
    free(pending.cells);
    series_seal(&pending.track->rows);
    deriving->made[lane] = pending.track;
}

/* The trace gets the type and its tracks only if all were made. */
static bool derive_lanes(Deriving *deriving, Error *error)
{
    Trace *trace = deriving->trace;
    PoolMark mark = pool_mark(&trace->pool);
    deriving->made = NEW(Track *, trace->lanes.count);
    work_each(deriving->work, trace->lanes.count, derive_lane, deriving);
    bool whole = work_finished(deriving->work, error);
    for (size_t lane = 0; lane < trace->lanes.count; lane++) {
        if (whole && deriving->made[lane]->rows.count)
            tracks_add(&trace->lanes.at[lane].tracks, deriving->made[lane]);
        else
            track_free(deriving->made[lane]);
    }
    free((void *)deriving->made);
    if (!whole) {
        pool_rewind(&trace->pool, mark);
        return false;
    }
    trace_add_type(trace, KIND_COUNTER, deriving->formula->name);
    Type *type = &LAST(trace->types);
    type->origin = ORIGIN_FORMULA;
    type->alias = trace_name(trace, deriving->formula->source);
    type->real = type->used = type->ready = type->aside = type->on_request = true;
    return true;
}

TypeId formula_type(const Formula *formula, Trace *trace, Work *work, Error *error)
{
    Name source = names_find(&trace->names, formula->source);
    for (TypeId id = 0; id < trace->types.count; id++)
        if (trace->types.at[id].origin == ORIGIN_FORMULA && trace->types.at[id].alias == source)
            return id;
    Deriving deriving = {trace, formula, work, (TypeId)trace->types.count};
    Ids operands = {0};
    for (uint32_t column = FORMULA_COUNTERS; column < formula->count; column++) {
        if (expression_columns(formula->expression) >> column & 1) {
            *PUSH(deriving.columns) = column;
            *PUSH(operands) = formula->operands[column];
        }
    }
    bool made = derive_tracks(trace, operands.at, operands.count, work, error) &&
                derive_lanes(&deriving, error);
    free(deriving.columns.at);
    free(operands.at);
    return made ? deriving.type : NO_TYPE;
}
