#include "analysis/formula.h"

#include "analysis/counter_value.h"
#include "analysis/operands.h"
#include "trace/derivation.h"
#include "trace/derive.h"

static const char *const BUILT_IN[] = {"ipc = " INSTRUCTIONS_COUNTER " / " CYCLES_COUNTER};

bool formula_may_use(const Type *type)
{
    return type->kind == KIND_COUNTER && type->used && !type->on_request;
}

TypeId formula_counter(const Trace *trace, const char *name)
{
    for (TypeId id = 0; id < trace_type_count(trace); id++) {
        const Type *type = trace_type(trace, id);
        if (formula_may_use(type) && (text_is(trace_text(trace, type->name), name) ||
                                      text_is(trace_text(trace, type->alias), name)))
            return id;
    }
    return NO_TYPE;
}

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
            for (int alias = 0; formula_may_use(type) && alias < 2; alias++) {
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
    free(formula->used.at);
    free(formula->counters.at);
    free(formula);
}

static bool find_used(Formula *formula)
{
    for (uint32_t column = FORMULA_COUNTERS; column < formula->count; column++) {
        if (expression_columns(formula->expression) >> column & 1) {
            *PUSH(formula->used) = column;
            *PUSH(formula->counters) = formula->operands[column];
        }
    }
    return formula->used.count;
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
    else if (!find_used(formula))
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
    size_t given = formulas->count;
    for (size_t i = 0; i < COUNT(BUILT_IN); i++)
        add_formula(formulas, trace, text_of(BUILT_IN[i]), &(Error){0});
    for (size_t i = given; i < formulas->count; i++)
        formulas->at[i]->built_in = true;
    return true;
}

void formulas_free(Formulas *formulas)
{
    EACH (formula, *formulas)
        formula_free(*formula);
    free((void *)formulas->at);
}

Cell formula_apply(const Formula *formula, const Trace *trace, const Cell *values, Wide time)
{
    Cell operands[MOST_TABLE_COLUMNS], value;
    operands[FORMULA_DURATION] = cell_time(trace, time);
    for (size_t i = 0; i < formula->counters.count; i++)
        operands[formula->used.at[i]] = values[i];
    expression_values(formula->expression, (CellRows){operands, 0, 1, 0}, &value);
    return value;
}

typedef struct {
    const Trace *trace;
    const Formula *formula;
    Work *work;
    TypeId type;
    Derivation *derivation;
} Deriving;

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

static inline void add_stretch(const Deriving *deriving, const Operands *operands, Pending *pending)
{
    const Formula *formula = deriving->formula;
    Cell *cells = pending->cells + pending->count * formula->count;
    Time length = operands->to - operands->from;
    cells[FORMULA_DURATION] = cell_time(deriving->trace, length);
    for (size_t i = 0; i < operands->count; i++) {
        const Operand *operand = &operands->at[i];
        cells[formula->used.at[i]] =
            counter_value_in(operand->type, operand->track, operand->row, length);
    }
    pending->starts[pending->count] = operands->from;
    pending->ends[pending->count] = operands->to;
    if (++pending->count == BATCH_ROWS)
        flush(deriving, pending);
}

/* For a stretch that begins a block of steps which all operands have alike. */
static inline void add_block(const Deriving *deriving, const Operands *operands,
                             const OperandBlock *block, Pending *pending)
{
    const Formula *formula = deriving->formula;
    if (pending->count + BLOCK_ROWS >= BATCH_ROWS)
        flush(deriving, pending);
    Cell *cells = pending->cells + pending->count * formula->count;
    for (size_t slot = 0; slot < BLOCK_ROWS; slot++, pending->count++) {
        cells[slot * formula->count + FORMULA_DURATION] =
            cell_time(deriving->trace, block->spans[slot]);
        pending->starts[pending->count] = block->starts[slot];
        pending->ends[pending->count] = block->starts[slot] + block->spans[slot];
    }
    for (size_t i = 0; i < operands->count; i++) {
        const Operand *operand = &operands->at[i];
        int64_t values[BLOCK_ROWS], signs[BLOCK_ROWS];
        series_unpack(&operand->track->rows, operand->row / BLOCK_ROWS, COUNTER_VALUE, values);
        series_unpack(&operand->track->rows, operand->row / BLOCK_ROWS, COUNTER_NEGATIVE, signs);
        for (size_t slot = 0; slot < BLOCK_ROWS; slot++)
            cells[slot * formula->count + formula->used.at[i]] =
                counter_value_of(operand->type, values[slot], signs[slot]);
    }
}

HOT static void derive_lane(void *context, size_t lane, size_t worker)
{
    const Deriving *deriving = context;
    Operands operands =
        operands_of(deriving->trace, (LaneId)lane, &deriving->formula->counters, INT64_MIN);
    Pending pending = {derivation_add_track(deriving->derivation, worker, (LaneId)lane,
                                            deriving->type, COUNTER_VALUE + 1),
                       NEW_RAW(Cell, BATCH_ROWS * deriving->formula->count)};
    for (OperandBlock block; operands_next(&operands, deriving->work);)
        if (operands_take_block(&operands, &block))
            add_block(deriving, &operands, &block, &pending);
        else
            add_stretch(deriving, &operands, &pending);
    flush(deriving, &pending);
    free(pending.cells);
    free(operands.at);
    series_seal(&pending.track->rows);
}

/* The formula's type, which is added if need be. */
static TypeId find_type(const Formula *formula, const Trace *trace)
{
    Name source = trace_cache_name(trace, formula->source, ROLE_NONE);
    for (TypeId id = (TypeId)trace->types.count; id < trace_type_count(trace); id++)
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
    bool made = derive_tracks(trace, formula->counters.at, formula->counters.count, work, error) &&
                derive_lanes(&deriving, error);
    return made ? deriving.type : NO_TYPE;
}
