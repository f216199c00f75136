#include "parsers/paje/operands.h"

#include "parsers/paje/entities.h"

/* A cached lane or type has its container type above its id, or this if that is unknown. */
#define ANY_TYPE (NO_TYPE - 1)

static void prefetch_values(const PajeWorker *worker, const Trace *trace, size_t from, size_t count)
{
    for (size_t i = from; i < MIN(from + count, worker->new_values.count); i++)
        trace_prefetch_alias(trace, worker->new_values.at[i].type, worker->new_values.at[i].word);
}

Trace *operands_catch_up(Paje *paje, Batch *batch)
{
    enum { GROUP = 16 };
    PajeWorker *worker = &paje->workers[batch->worker];
    Trace *trace = batch_order(batch);
    for (size_t done = 0; worker->named_values < worker->new_values.count; done++) {
        if (done % GROUP == 0)
            prefetch_values(worker, trace, worker->named_values, GROUP);
        NewValue *value = &worker->new_values.at[worker->named_values++];
        value->name = paje_value(paje, value->type, value->word);
        worker->operands.at[value->operands].name = value->name;
        names_check(&trace->names, &trace->problems, batch->base + value->line);
    }
    return trace;
}

void operands_note_record(const PajeLine *line, const Operands *operands)
{
    RecordBuffer *records =
        batch_target(line->batch, RECORD_CHANGE, operands->lane, operands->type);
    if (operands->name >= PAJE_STAND_IN)
        *PUSH(worker_of(line)->stand_ins) = (StandIn){records, records->count};
}

void operands_complete(Paje *paje, Batch *batch)
{
    PajeWorker *worker = &paje->workers[batch->worker];
    EACH (stand_in, worker->stand_ins) {
        int64_t *values = ((Record *)(stand_in->records->at + stand_in->at))->values;
        values[RAW_VALUE] = worker->new_values.at[values[RAW_VALUE] - PAJE_STAND_IN].name;
    }
    worker->stand_ins.count = worker->new_values.count = worker->named_values = 0;
    arena_free(&worker->new_words);
}

static uint64_t cached_lane(const PajeLine *line, PajeField field, bool *lasting)
{
    Text word = line_field(line, field);
    const uint64_t *known = batch_find(line->batch, CACHED_LANES, word);
    if (known)
        return *known;
    const Trace *trace = operands_catch_up(line->paje, line->batch);
    bool stays = true;
    LaneId id = paje_lane(line, word, &stays);
    const Lane *lane = &trace->lanes.at[id];
    uint64_t found =
        (uint64_t)(lane->created || id == PAJE_ROOT ? lane->type : ANY_TYPE) << 32 | id;
    if (stays)
        batch_remember(line->batch, CACHED_LANES, word, found);
    *lasting &= stays;
    return found;
}

/* For a link, the container type is that of this half's end. */
static uint64_t cached_type(const PajeLine *line, bool *lasting)
{
    const Definition *definition = line->definition;
    Text word = line_field(line, PAJE_TYPE);
    uint32_t space = definition->event == PajeEndLink ? CACHED_END_TYPES
                                                      : CACHED_TYPES + (uint32_t)definition->kind;
    const uint64_t *known = batch_find(line->batch, space, word);
    if (known)
        return *known;
    const Trace *trace = operands_catch_up(line->paje, line->batch);
    bool stays = true;
    TypeId id = paje_type(line, word, (TypeKind)definition->kind, &stays);
    if (id == NO_TYPE)
        return id;
    const Type *type = &trace->types.at[id];
    TypeId owner = definition->event == PajeStartLink ? type->link_from
                   : definition->event == PajeEndLink ? type->link_to
                                                      : type->parent;
    uint64_t found = (uint64_t)(type->declared && !type->any_lane ? owner : ANY_TYPE) << 32 | id;
    if (stays)
        batch_remember(line->batch, space, word, found);
    *lasting &= stays;
    return found;
}

/* A new name is common enough that the rest of its block should not hold up the later ones. */
static Name state_value(const PajeLine *line, TypeId type, Text word)
{
    PajeWorker *worker = worker_of(line);
    if (line->batch->access) {
        operands_catch_up(line->paje, line->batch);
        return paje_value(line->paje, type, word);
    }
    *PUSH(worker->new_values) = (NewValue){.word = text_keep(&worker->new_words, word),
                                           .type = type,
                                           .line = line->batch->line,
                                           .operands = worker->operands.count};
    return PAJE_STAND_IN + (Name)worker->new_values.count - 1;
}

/* A link's value may give its size and tag, so it is needed at once. The cache points to operands
 * in Paje.link_values. */
static Operands link_value(const PajeLine *line, TypeId type, Text word)
{
    const Operands *shared;
    const uint64_t *known = batch_find(line->batch, CACHED_LINK_VALUES + type, word);
    if (known) {
        memcpy((void *)&shared, known, sizeof(Operands *));
        return *shared;
    }
    operands_catch_up(line->paje, line->batch);
    Operands *operands = arena_get(&line->paje->link_values, sizeof *operands);
    *operands = (Operands){.type = type, .name = paje_value(line->paje, type, word)};
    producer_describe_link(line->paje, operands);
    batch_remember(line->batch, CACHED_LINK_VALUES + type, word, (uintptr_t)operands);
    return *operands;
}

/* Operands that have only the type and what the value says. */
static Operands cached_value(const PajeLine *line, TypeId type)
{
    PajeWorker *worker = worker_of(line);
    Text word = line_field(line, PAJE_VALUE);
    if (line->definition->kind == KIND_MESSAGE)
        return link_value(line, type, word);
    uint64_t *known = dict_put(&worker->values, type, word);
    if (!*known) {
        Name name = state_value(line, type, word);
        *PUSH(worker->operands) = (Operands){.type = type, .name = name};
        *known = worker->operands.count;
    }
    return worker->operands.at[*known - 1];
}

bool operands_find(const PajeLine *line, Operands *operands, bool *lasting)
{
    PajeEvent event = line->definition->event;
    uint64_t type = cached_type(line, lasting);
    if ((TypeId)type == NO_TYPE)
        return false;
    *operands = (Operands){.type = (TypeId)type};
    if (event == PajeSetState || event == PajePushState || event >= PajeStartLink)
        *operands = cached_value(line, (TypeId)type);
    *lasting &= operands->name < PAJE_STAND_IN;
    uint64_t holder = cached_lane(line, PAJE_CONTAINER, lasting);
    uint64_t lane =
        event < PajeStartLink
            ? holder
            : cached_lane(line, event == PajeStartLink ? PAJE_START : PAJE_END, lasting);
    operands->holder = (LaneId)holder;
    operands->lane = (LaneId)lane;
    if (type >> 32 != lane >> 32 && type >> 32 != ANY_TYPE && lane >> 32 != ANY_TYPE) {
        batch_problem(line->batch, PROBLEM_WRONG_TYPE,
                      "type '%.*s' is declared for another type of container; the record is kept",
                      SHOWN(line_field(line, PAJE_TYPE)));
        *lasting = false;
    }
    return true;
}
