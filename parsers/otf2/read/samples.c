#include "parsers/otf2/read/samples.h"

#include "base/varint.h"
#include "parsers/otf2/read/event_types.h"
#include "parsers/otf2/read/regions.h"

/* As many frames as a Snapshot holds. */
enum { DEEPEST = 100 };

static TypeId add_type(Archive *archive, int depth, bool of_line)
{
    Trace *trace = archive->trace;
    TypeId id = trace_add_type(trace, KIND_EVENT,
                               text_format(&archive->arena, "Sampled %s at depth %d",
                                           of_line ? "line" : "function", depth));
    Type *type = &trace->types.at[id];
    type->meaning = of_line ? MEANING_SAMPLE_LINE : MEANING_SAMPLE;
    type->caller_depth = depth;
    *PUSH(type->label_tables) = archive->sample_table + of_line;
    return id;
}

void samples_begin(Archive *archive)
{
    Trace *trace = archive->trace;
    if (!archive->definitions.of[DEFINED_CONTEXT].count)
        return;
    uint32_t shape[2 * DEEPEST];
    archive->sample_table = trace->label_tables;
    trace->label_tables += 2;
    for (size_t depth = 0; depth < DEEPEST; depth++) {
        shape[2 * depth] = 2 * add_type(archive, (int)depth + 1, false);
        shape[2 * depth + 1] = 2 * add_type(archive, (int)depth + 1, true);
        *PUSH(archive->sample_shapes) = trace_list(trace, shape, 2 * depth + 2);
    }
}

static OTF2_CallbackCode on_sample(EVENT_HEAD, OTF2_CallingContextRef id, uint32_t unwound,
                                   OTF2_InterruptGeneratorRef generator)
{
    (void)unwound, (void)generator;
    BEGIN_EVENT();
    const Archive *archive = visit->archive;
    size_t depth = 0;
    visit->bytes.count = 0;
    for (const Definition *frame;
         depth < DEEPEST && (frame = archive_find(archive, DEFINED_CONTEXT, id));
         id = frame->context.parent, depth++) {
        size_t value = archive_place(archive, DEFINED_CONTEXT, frame) + 1;
        varint_add(&visit->bytes, value);
        varint_add(&visit->bytes,
                   frame->context.line == OTF2_UNDEFINED_SOURCE_CODE_LOCATION ? 0 : value);
    }
    if (!depth) {
        visit_problem(visit, PROBLEM_DEFINITION, "calling context %u is not defined", id);
        return OTF2_CALLBACK_SUCCESS;
    }
    uint32_t shape = archive->sample_shapes.at[depth - 1];
    for (size_t i = 0; i < 2 * depth; i++)
        flag_raise(&archive->used_types[archive->trace->lists.at[shape].at[i] / 2]);
    event_types_close(visit, visit->now, shape, 2 * depth, NULL);
    return OTF2_CALLBACK_SUCCESS;
}

void samples_listen(OTF2_EvtReaderCallbacks *callbacks)
{
    ON_EVENT(callbacks, CallingContextSample, on_sample);
}

static void label_context(const Archive *archive, const Definition *frame, uint64_t value)
{
    Trace *trace = archive->trace;
    trace_set_label(trace, archive->sample_table, value,
                    regions_find(archive, frame->context.region)->name);
    const Definition *line = archive_find(archive, DEFINED_SOURCE_LINE, frame->context.line);
    if (!line)
        return;
    Text file = archive_string(archive, line->name);
    Name label = trace_name_format(trace, "%s:%u", file.at, line->line);
    trace_set_label(trace, archive->sample_table + 1, value, label);
    trace_set_frame(trace, label, NO_NAME, trace_site(trace, file, line->line));
}

void samples_end(Archive *archive)
{
    Trace *trace = archive->trace;
    const DefinitionList *contexts = &archive->definitions.of[DEFINED_CONTEXT];
    if (!contexts->count ||
        !archive->used_types[trace->lists.at[archive->sample_shapes.at[0]].at[0] / 2])
        return;
    for (size_t place = 0; place < contexts->count; place++)
        label_context(archive, &contexts->at[place], place + 1);
    TypeId id = trace_add_type(trace, KIND_STATE, TEXT("Sampled stack"));
    Type *type = &trace->types.at[id];
    type->origin = ORIGIN_SAMPLED_STACKS;
    type->detail = DETAIL_SITE;
    type->used = type->only_by_name = true;
}
