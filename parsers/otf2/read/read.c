#include "parsers/otf2/read/read.h"

#include "base/path.h"
#include "parsers/otf2/read/comms.h"
#include "parsers/otf2/read/event_types.h"
#include "parsers/otf2/read/fields.h"
#include "parsers/otf2/read/framing.h"
#include "parsers/otf2/read/halves.h"
#include "parsers/otf2/read/inventory.h"
#include "parsers/otf2/read/locations.h"
#include "parsers/otf2/read/metrics.h"
#include "parsers/otf2/read/notes.h"
#include "parsers/otf2/read/pairing.h"
#include "parsers/otf2/read/places.h"
#include "parsers/otf2/read/regions.h"
#include "parsers/otf2/read/samples.h"
#include "parsers/otf2/read/teams.h"
#include "parsers/paraver/producers/layers.h"

static bool is_chunk_size(uint64_t bytes)
{
    return bytes >= OTF2_CHUNK_SIZE_MIN && bytes <= OTF2_CHUNK_SIZE_MAX;
}

static void check_anchor(Archive *archive, OTF2_Reader *handle)
{
    OTF2_FileSubstrate substrate;
    if (!handle ||
        OTF2_Reader_GetChunkSize(handle, &archive->event_chunk, &archive->definition_chunk) ||
        OTF2_Reader_GetFileSubstrate(handle, &substrate) || !is_chunk_size(archive->event_chunk) ||
        !is_chunk_size(archive->definition_chunk))
        builder_fail(archive->builder,
                     "%s: libotf2 " OTF2_VERSION " cannot open this anchor: it is unreadable or "
                     "damaged, or is of an archive in SIONlib's files or of a newer major version",
                     archive->anchor);
    else if (substrate != OTF2_SUBSTRATE_POSIX)
        builder_fail(archive->builder,
                     "%s: the archive is not in plain files; record it without SIONlib",
                     archive->anchor);
}

static void read_definitions(Archive *archive, OTF2_Reader *handle)
{
    Builder *builder = archive->builder;
    const Definitions *definitions = &archive->definitions;
    const char *path = text_format(&archive->arena, "%s.def", archive->stem.at).at;
    Extent extent = framing_of_definitions(path, archive->definition_chunk, builder->work);
    Place file = trace_add_file(archive->trace, path);
    bool is_whole =
        !extent.error &&
        definitions_read(&archive->definitions, handle, extent.records, builder->work) &&
        extent.is_whole;
    const char *lack = !definitions->of[DEFINED_LOCATION].count ? "no location"
                       : !definitions->clock_rate || definitions->clock_rate > CLOCK_FASTEST
                           ? "no usable clock"
                           : NULL;
    if (extent.error)
        builder_fail(builder, "%s: %s; the archive cannot be read without its definitions", path,
                     strerror(extent.error));
    else if (lack || work_stopped(builder->work))
        builder_fail(builder, "%s: the file %sdefines %s, so the archive cannot be read", path,
                     is_whole ? "" : "is cut or damaged and ", lack ? lack : "too little");
    else if (!is_whole)
        problems_add(&archive->trace->problems, PROBLEM_TRUNCATED, file,
                     "the definitions are cut or damaged, so names and locations may be missing");
    archive->trace->partial = archive->trace->coverage.ragged = !is_whole;
}

static void find_producer(Archive *archive, OTF2_Reader *handle)
{
    char *creator = NULL;
    Text stated =
        OTF2_Reader_GetCreator(handle, &creator) || !creator ? TEXT("") : text_of(creator);
    archive->producer = producers_recognise(stated, &archive->definitions);
    if (stated.size || archive->producer->name)
        trace_add_fact(archive->trace, "Producer",
                       stated.size ? stated : text_of(archive->producer->name));
    free(creator);
}

static void add_fixed_types(Archive *archive)
{
    static const struct {
        TypeKind kind;
        const char *name;
    } TYPES[FIXED_TYPES] = {
        [TYPE_REGION] = {KIND_STATE, "Region"},
        [TYPE_EVENTS] = {KIND_EVENT, ""},
        [TYPE_MESSAGE] = {KIND_MESSAGE, "Message"},
        [TYPE_MEASUREMENT] = {KIND_STATE, "Measurement"},
        [TYPE_TEAM] = {KIND_STATE, "Team"},
        [TYPE_TRANSFER] = {KIND_STATE, "Transfer"},
        [TYPE_THREAD] = {KIND_STATE, "Thread"},
    };
    Trace *trace = archive->trace;
    for (TypeId id = 0; id < FIXED_TYPES; id++) {
        trace_add_type(trace, TYPES[id].kind, text_of(TYPES[id].name));
        LAST(trace->types).only_by_name = id > TYPE_MESSAGE;
    }
    Type *regions = &trace->types.at[TYPE_REGION];
    regions->detail = DETAIL_SITE;
    regions->stack = regions->always_left = true;
    regions->after_init = archive->producer->after_init;
    regions->priority = 1;
    archive->tracing_off = regions_add_name(trace, "Measurement off", ROLE_UNOBSERVED);
    archive->idle = regions_add_name(trace, "Outside teams", ROLE_IDLE);
    archive->transfer = regions_add_name(trace, "Memory transfer", ROLE_COPY);
    archive->outside = regions_add_name(trace, "Outside regions", ROLE_COMPUTE);
}

static void set_clock(Archive *archive)
{
    const Definitions *definitions = &archive->definitions;
    const Clock *clock = &archive->clock;
    archive->clock = clock_new(definitions->clock_rate, definitions->clock_origin);
    archive->trace->unit_decimals = 0;
    builder_fix_tick(archive->builder, clock->decimals);
    /* The length that the archive states is not that of its records, so it gives no percentages. */
    builder_know_time(archive->builder, 0);
}

static void prepare(Archive *archive)
{
    Trace *trace = archive->trace;
    archive->builder->types_are_fixed = true;
    set_clock(archive);
    add_fixed_types(archive);
    places_make_lanes(archive);
    regions_begin(archive);
    comms_begin(archive);
    fields_begin(archive);
    event_types_begin(archive);
    notes_begin(archive);
    metrics_begin(archive);
    samples_begin(archive);
    archive->used_types = archive_array(archive, trace->types.count, sizeof(atomic_bool));
    archive->decreases = archive_array(archive, trace->types.count, sizeof(atomic_bool));
    for (TypeKind kind = KIND_STATE; kind <= KIND_EVENT; kind++)
        archive->used_fields[kind] =
            archive_array(archive, trace->lists.count, sizeof(atomic_bool));
}

/* Where regions alone would mislead about the useful time, the Activity says what a lane did. */
static void plan_activity(const Archive *archive)
{
    Trace *trace = archive->trace;
    const TypeId layers[] = {TYPE_MEASUREMENT, archive->events[EVENT_FLUSH].type,
                             TYPE_TEAM,        TYPE_TRANSFER,
                             TYPE_REGION,      TYPE_THREAD};
    for (size_t i = 0; i < COUNT(layers); i++)
        if (layers[i] == TYPE_REGION || archive->used_types[layers[i]])
            *PUSH(trace->activity.layers) = (Layer){layers[i]};
    if (trace->activity.layers.count == 1) {
        trace->activity.layers.count = 0;
        return;
    }
    /* The regions are shown first, unless they would hide idle workers or a GPU's copies. */
    layers_finish(trace, "Idle",
                  archive->used_types[TYPE_TEAM] || archive->used_types[TYPE_TRANSFER]);
    trace->activity.splits_calls = true;
}

static void describe(Archive *archive)
{
    Trace *trace = archive->trace;
    for (TypeId id = FIXED_TYPES; id < trace->types.count; id++)
        trace->types.at[id].used = archive->used_types[id];
    fields_end(archive);
    regions_end(archive);
    comms_end(archive);
    teams_end(archive);
    metrics_end(archive);
    samples_end(archive);
    plan_activity(archive);
}

static void read_events(Archive *archive)
{
    Builder *builder = archive->builder;
    Trace *trace = archive->trace;
    uint64_t bytes = inventory_begin(archive);
    work_begin(builder->work, bytes);
    locations_read(archive);
    bool has_all = inventory_end(archive) && !trace->partial, has_any = false;
    EACH (location, archive->locations)
        has_any |= !location->is_unread;
    if (!has_any)
        builder_fail(builder, "%s: no location can be read; their files belong in the directory %s",
                     archive->anchor, archive->stem.at);
    if (!builder->failed && !work_stopped(builder->work))
        pairing_make_messages(archive, !has_all || archive->used_types[TYPE_MEASUREMENT]);
    if (work_stopped(builder->work)) {
        builder->next_place = NO_PLACE;
        builder_note_stop(builder);
        trace->coverage.ragged = true;
    }
}

static void free_archive(Archive *archive)
{
    EACH (location, archive->locations)
        halves_discard(location);
    free(archive->locations.at);
    free(archive->by_id.at);
    free(archive->sample_shapes.at);
    dict_free(&archive->sides);
    definitions_free(&archive->definitions);
    arena_free(&archive->arena);
}

void archive_read(Builder *builder, const char *anchor)
{
    Archive archive = {.builder = builder, .trace = builder->trace, .anchor = anchor};
    archive.stem = text_keep(&archive.arena, path_stem(text_of(anchor)));
    trace_add_file(builder->trace, anchor);
    builder->trace->is_binary = true;
    library_silence();
    OTF2_Reader *handle = library_open(anchor);
    check_anchor(&archive, handle);
    if (!builder->failed)
        read_definitions(&archive, handle);
    if (!builder->failed)
        find_producer(&archive, handle);
    if (handle)
        OTF2_Reader_Close(handle);
    if (!builder->failed)
        prepare(&archive);
    if (!builder->failed)
        read_events(&archive);
    if (!builder->failed)
        describe(&archive);
    free_archive(&archive);
}
