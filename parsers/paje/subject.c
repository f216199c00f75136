#include "parsers/paje/subject.h"

/* A cached lane or type has its container type above its id, or this if that is unknown. */
#define ANY_TYPE (NO_TYPE - 1)

static uint64_t cached_lane(const PajeLine *line, PajeField field, bool *lasting)
{
    Text word = line_field(line, field);
    const uint64_t *known = dict_find(&worker_of(line)->cache, CACHED_LANES, word);
    if (known)
        return *known;
    const Trace *trace = batch_turn(line->batch);
    bool stays = true;
    LaneId id = paje_lane(line, word, &stays);
    const Lane *lane = &trace->lanes.at[id];
    uint64_t found =
        (uint64_t)(lane->created || id == PAJE_ROOT ? lane->type : ANY_TYPE) << 32 | id;
    if (stays)
        *dict_put(&worker_of(line)->cache, CACHED_LANES, word) = found;
    *lasting &= stays;
    return found;
}

/* For a link, the container type is that of this half's end. */
static uint64_t cached_type(const PajeLine *line, bool *lasting)
{
    const Definition *definition = line->definition;
    Text word = line_field(line, PAJE_TYPE);
    uint32_t space = definition->event == PajeEndLink ? CACHED_VALUES
                                                      : CACHED_TYPES + (uint32_t)definition->kind;
    const uint64_t *known = dict_find(&worker_of(line)->cache, space, word);
    if (known)
        return *known;
    const Trace *trace = batch_turn(line->batch);
    bool stays = true;
    TypeId id = paje_type(line, word, (TypeKind)definition->kind, &stays);
    if (id == NO_TYPE)
        return id;
    const Type *type = &trace->types.at[id];
    TypeId owner = definition->event == PajeStartLink ? type->link_from
                   : definition->event == PajeEndLink ? type->link_to
                                                      : type->parent;
    uint64_t found = (uint64_t)(type->declared ? owner : ANY_TYPE) << 32 | id;
    if (stays)
        *dict_put(&worker_of(line)->cache, space, word) = found;
    *lasting &= stays;
    return found;
}

/* Fills in what the value says. The cache points to a subject that has nothing else. */
static void add_value(const PajeLine *line, Subject *subject)
{
    PajeWorker *worker = worker_of(line);
    Text word = line_field(line, PAJE_VALUE);
    uint64_t *known = dict_put(&worker->cache, CACHED_VALUES + 1 + subject->type, word);
    if (!*known) {
        batch_turn(line->batch);
        subject->name = paje_value(line->paje, subject->type, word);
        if (line->definition->kind == KIND_MESSAGE)
            producer_describe_link(line->paje, subject);
        *PUSH(worker->subjects) = *subject;
        *known = worker->subjects.count;
    }
    *subject = worker->subjects.at[*known - 1];
}

bool subject_find(const PajeLine *line, Subject *subject, bool *lasting)
{
    PajeEvent event = line->definition->event;
    uint64_t type = cached_type(line, lasting);
    if ((TypeId)type == NO_TYPE)
        return false;
    *subject = (Subject){.type = (TypeId)type};
    if (event == PajeSetState || event == PajePushState || event >= PajeStartLink)
        add_value(line, subject);
    uint64_t holder = cached_lane(line, PAJE_CONTAINER, lasting);
    uint64_t lane =
        event < PajeStartLink
            ? holder
            : cached_lane(line, event == PajeStartLink ? PAJE_START : PAJE_END, lasting);
    subject->holder = (LaneId)holder;
    subject->lane = (LaneId)lane;
    if (type >> 32 != lane >> 32 && type >> 32 != ANY_TYPE && lane >> 32 != ANY_TYPE) {
        batch_problem(line->batch, PROBLEM_WRONG_TYPE,
                      "type '%.*s' is declared for another type of container; the record is kept",
                      SHOWN(line_field(line, PAJE_TYPE)));
        *lasting = false;
    }
    return true;
}
