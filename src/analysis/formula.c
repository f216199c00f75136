#include "analysis/formula.h"

#include "analysis/counters.h"
#include "trace/derivation.h"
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
        for (TypeId id = 0; id < trace_type_count(trace); id++) {
            const Type *type = trace_type(trace, id);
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
    const Trace *trace;
    const Formula *formula;
    Work *work;
    TypeId type;
    Ids columns; /* those that the expression uses */
    Derivation *derivation;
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
            counter_value(trace_type(deriving->trace, track->type), track, operands[i].row);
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
    EACH (entry, *trace_lane_tracks(trace, lane)) {
        const Type *other = trace_type(trace, entry->type);
        own = !own && other->kind == KIND_COUNTER && !other->on_request &&
                      other->name == trace_type(trace, type)->name
                  ? entry->track
                  : own;
    }
    return own;
}

HOT static void derive_lane(void *context, size_t lane, size_t worker)
{
    const Deriving *deriving = context;
    const Trace *trace = deriving->trace;
    Operand operands[MOST_TABLE_COLUMNS];
    for (size_t i = 0; i < deriving->columns.count; i++)
        operands[i] = (Operand){operand_track(trace, (LaneId)lane,
                                              deriving->formula->operands[deriving->columns.at[i]]),
                                0};
    Pending pending = {derivation_add_track(deriving->derivation, worker, (LaneId)lane,
                                            deriving->type, COUNTER_VALUE + 1),
                       NEW_RAW(Cell, BATCH_ROWS * deriving->formula->count)};
    while (!work_stopped(deriving->work) && take_step(deriving, operands, &pending))
        if (pending.count == BATCH_ROWS)
            flush(deriving, &pending);
    flush(deriving, &pending);
    free(pending.cells);
    series_seal(&pending.track->rows);
}

/* The formula's type, which is added if need be. */
static TypeId find_type(const Formula *formula, const Trace *trace)
{
    Name source = trace_cache_name(trace, formula->source, ROLE_NONE);
    for (TypeId id = (TypeId)trace_type_count(trace); id < trace_type_count(trace); id++)
        if (trace_type(trace, id)->origin == ORIGIN_FORMULA &&
            trace_type(trace, id)->alias == source)
            return id;
    Type type = type_new(KIND_COUNTER, trace_cache_name(trace, formula->name, ROLE_NONE));
    type.origin = ORIGIN_FORMULA;
    type.alias = source;
    type.real = true;
    return trace_cache_type(trace, type);
}

static bool derive_lanes(Deriving *deriving, Error *error)
{
    const Trace *trace = deriving->trace;
    deriving->derivation = derivation_begin(trace);
    work_each(deriving->work, trace->lanes.count, derive_lane, deriving);
    if (!derivation_end(deriving->derivation, deriving->work))
        return work_finished(deriving->work, error);
    cache_set_readiness(trace->cache, deriving->type, TRACKS_MADE);
    return true;
}

TypeId formula_type(const Formula *formula, const Trace *trace, Work *work, Error *error)
{
    Deriving deriving = {trace, formula, work, find_type(formula, trace)};
    if (cache_readiness(trace->cache, deriving.type) == TRACKS_MADE)
        return deriving.type;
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
