/* Finds out who wrote a Paje trace, and asks that producer what the records mean. */
#include "parsers/categories.h"
#include "parsers/cut_note.h"
#include "parsers/meaning_note.h"
#include "parsers/paje/paje.h"
#include "parsers/paje/producers/table.h"
#include "parsers/roles.h"
#include "parsers/type_note.h"

#include <assert.h>

static const PajeProducer *producer_of(const Paje *paje)
{
    return paje->producer ? paje->producer : &UNKNOWN_PRODUCER;
}

static PajeInput input_of(const Paje *paje)
{
    return (PajeInput){paje->builder, buffer_text(&paje->preamble)};
}

/* The first sign in a file says who wrote it, and the first file who wrote the trace. */
static void recognise(Paje *paje, const PajeProducer *producer)
{
    paje->file.producer = paje->file.producer ? paje->file.producer : producer;
    paje->producer = paje->producer ? paje->producer : producer;
}

void producer_read_comment(Paje *paje, Text comment)
{
    Text unit = comment;
    for (const PajeProducer *const *producer = PAJE_PRODUCERS; *producer; producer++)
        if (paje->header.count == paje->header.first_of_file && (*producer)->comment &&
            text_find(comment, (*producer)->comment))
            recognise(paje, *producer);
    if (!paje->header.count)
        buffer_format(&paje->preamble, "%.*s\n", WHOLE(comment));
    if (meaning_note_is(comment))
        trace_keep_original(paje->trace, "comment", comment);
    int decimals;
    if (text_take(&unit, "# time unit:") && units_time_decimals(text_trim(unit), &decimals)) {
        paje->file.stated_decimals = decimals;
        paje->stated_decimals = paje->stated_decimals < 0 ? decimals : paje->stated_decimals;
    }
    /* A cut numbers its lanes as if it were read alone. */
    size_t notes = paje->builder->cut.lanes.count;
    if (cut_note_read(paje->builder, comment) && paje->trace->files.count > 1)
        paje->builder->cut.lanes.count = notes;
}

/* A type that one producer has is taken to mean the same in the file of another. */
void producer_meet_type(Paje *paje, TypeId id)
{
    const Trace *trace = paje->trace;
    Type *type = &trace->types.at[id];
    for (const PajeProducer *const *producer = PAJE_PRODUCERS; *producer; producer++) {
        for (const KnownType *known = (*producer)->types; known && known->name; known++) {
            if (!text_is(trace_text(trace, type->name), known->name) &&
                !text_is(trace_text(trace, type->alias), known->name))
                continue;
            recognise(paje, known->identifies ? *producer : NULL);
            type->priority = MAX(type->priority, known->priority);
        }
    }
    if (type->kind == KIND_COUNTER && text_starts(trace_text(trace, type->alias), INCREASE_PREFIX))
        type->meaning = MEANING_INCREASE;
    if (producer_of(paje)->describe_type)
        producer_of(paje)->describe_type(trace, type);
    if (type->written_twice && !paje->header.sets_have_details)
        type->written_twice = TWICE_ALIKE;
}

void producer_meet_value(Paje *paje, TypeId type, Name name, Text alias)
{
    Trace *trace = paje->trace;
    if (trace->types.at[type].kind != KIND_STATE || !name || trace_role(trace, name))
        return;
    Text text = trace_text(trace, name);
    const PajeProducer *producer = producer_of(paje);
    roles_give(trace, name,
               producer->role ? producer->role(trace, &trace->types.at[type], text, alias)
                              : roles_of_any_producer(text));
}

void producer_define_value(Paje *paje, Name name, Place place)
{
    if (producer_of(paje)->define_value)
        producer_of(paje)->define_value(input_of(paje), trace_text(paje->trace, name), place);
}

/* A container that names no rank has its parent's. */
int32_t producer_rank(const Paje *paje, const Lane *lane)
{
    const PajeProducer *producer = producer_of(paje)->rank ? producer_of(paje) : &UNKNOWN_PRODUCER;
    assert(producer->rank);
    int32_t rank =
        producer->rank(trace_text(paje->trace, lane->label), trace_text(paje->trace, lane->alias));
    return rank == NO_RANK && lane->parent != NO_LANE ? paje->trace->lanes.at[lane->parent].rank
                                                      : rank;
}

void producer_describe_link(const Paje *paje, Operands *operands)
{
    const PajeProducer *own = producer_of(paje);
    const PajeProducer *producer = own->read_link_value ? own : &UNKNOWN_PRODUCER;
    assert(producer->read_link_value);
    LinkValue link = producer->read_link_value(trace_text(paje->trace, operands->name));
    operands->bytes = link.bytes;
    operands->tag = link.tag;
    operands->known = link.known;
    operands->read_link_key = own->read_link_key;
}

static void choose_unit(Paje *paje)
{
    Trace *trace = paje->trace;
    trace->unit_decimals =
        paje->stated_decimals >= 0 ? paje->stated_decimals : producer_of(paje)->unit_decimals;
    if (paje->options->time_unit &&
        !units_time_decimals(text_of(paje->options->time_unit), &trace->unit_decimals))
        builder_fail(paje->builder, "unknown time unit '%s'", paje->options->time_unit);
}

void producer_fix_unit(Paje *paje)
{
    if (paje->unit_fixed)
        return;
    paje->unit_fixed = true;
    choose_unit(paje);
    builder_know_time(paje->builder, 0);
}

/* Needed where a container was used before it, or one above it, was created. */
static void spread_ranks(const Paje *paje)
{
    enum { MOST_ROUNDS = 16 };
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        EACH (lane, paje->trace->lanes) {
            int32_t rank = lane->rank == NO_RANK ? producer_rank(paje, lane) : lane->rank;
            changed |= rank != lane->rank;
            lane->rank = rank;
        }
    }
}

static Name find_state(void *trace, Text subject)
{
    Text name = subject;
    if (text_take(&name, "\"") && text_ends(name, "\""))
        subject = (Text){name.at, name.size - 1};
    return trace_find_name(trace, subject);
}

void producer_end(Paje *paje)
{
    Trace *trace = paje->trace;
    const char *name = producer_of(paje)->name;
    choose_unit(paje);
    spread_ranks(paje);
    /* A trace that was converted from Paraver keeps the labels of its threads. */
    roles_mark_numbered_lanes(trace);
    const char *mode = producer_of(paje)->mode ? producer_of(paje)->mode(trace) : "";
    Text first = meaning_note_producer(trace);
    if (name || first.size)
        trace_add_fact(trace, "Producer",
                       first.size ? first : text_format(&trace->arena, "%s%s", name, mode));
    meaning_note_apply(trace, find_state, trace);
    EACH (type, trace->types)
        if (paje->header.has_collectives && type->kind == KIND_STATE)
            type->detail = DETAIL_COLLECTIVE;
    if (producer_of(paje)->finish)
        producer_of(paje)->finish(input_of(paje));
    if (trace->files.count == 1) {
        type_note_apply(trace);
        categories_add_stack(trace);
        categories_add_activity(trace);
    }
    const char *reason = paje->options->time_unit     ? "as given with --time-unit"
                         : paje->stated_decimals >= 0 ? "as the file says"
                         : name                       ? "the producer's"
                                                      : "assumed; change it with --time-unit";
    trace_add_fact(
        trace, "Time unit",
        text_format(&trace->arena, "%s (%s)", units_time_name(trace->unit_decimals), reason));
}
