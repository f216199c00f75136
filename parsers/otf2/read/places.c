#include "parsers/otf2/read/places.h"

typedef struct {
    Archive *archive;
    int32_t *ranks; /* by location group */
    LaneId *lanes;  /* the same */
    Dict metrics;   /* by location: the name of a metric that it records */
} Placing;

/* Streams may be in a group of their own, which their process has created. */
static const Definition *process_of(const Archive *archive, const Definition *location)
{
    const Definition *own = archive_find(archive, DEFINED_LOCATION_GROUP, location->location.group),
                     *creator = own && own->location_group.type != OTF2_LOCATION_GROUP_TYPE_PROCESS
                                    ? archive_find(archive, DEFINED_LOCATION_GROUP,
                                                   own->location_group.creator)
                                    : NULL;
    return creator ? creator : own;
}

static void find_ranks(const Placing *placing)
{
    Archive *archive = placing->archive;
    const Definitions *definitions = &archive->definitions;
    for (uint32_t rank = MIN(definitions->ranks, INT32_MAX); rank--;) {
        const Definition *location =
            archive_find(archive, DEFINED_LOCATION, definitions->rank_locations[rank]);
        if (!location)
            continue;
        archive->locations.at[archive_place(archive, DEFINED_LOCATION, location)].rank =
            (int32_t)rank;
        const Definition *process = process_of(archive, location);
        if (process)
            placing->ranks[archive_place(archive, DEFINED_LOCATION_GROUP, process)] = (int32_t)rank;
    }
}

static void find_metrics(Placing *placing)
{
    const Archive *archive = placing->archive;
    EACH (instance, archive->definitions.of[DEFINED_METRIC]) {
        const Definition *of = archive_find(archive, DEFINED_METRIC, instance->metric.of_class),
                         *member = of && of->metric.count
                                       ? archive_find(archive, DEFINED_METRIC_MEMBER,
                                                      of->metric.members[0])
                                       : NULL;
        if (member)
            *dict_put(&placing->metrics, 0, KEY(instance->metric.recorder)) = member->name;
    }
}

static Text label_of(const Placing *placing, const Definition *location)
{
    Archive *archive = placing->archive;
    Text label = archive_string(archive, location->name);
    const uint64_t *metric = dict_find(&placing->metrics, 0, KEY(location->id));
    if (!label.size && metric)
        label = archive_string(archive, (OTF2_StringRef)*metric);
    return label.size ? label
                      : text_format(&archive->arena, "Location %lu", (unsigned long)location->id);
}

/* "CUDA 0" of "CUDA[0:13]". Else it is the stream's own group, if it has one. */
static Text device_of(Archive *archive, const Definition *location, Text label)
{
    Text rest = label, kind = text_trim(text_cut(&rest, '['));
    if (text_find(rest, ":")) {
        Text number = text_cut(&rest, ':');
        return text_format(&archive->arena, "%.*s %.*s", WHOLE(kind), WHOLE(number));
    }
    const Definition *group =
        archive_find(archive, DEFINED_LOCATION_GROUP, location->location.group);
    Text name = group && group != process_of(archive, location)
                    ? archive_string(archive, group->name)
                    : TEXT("");
    return name.size ? name : TEXT("GPU");
}

static LaneId process_lane(const Placing *placing, const Definition *process)
{
    Archive *archive = placing->archive;
    size_t place = archive_place(archive, DEFINED_LOCATION_GROUP, process);
    if (placing->lanes[place] != NO_LANE)
        return placing->lanes[place];
    int32_t rank = placing->ranks[place];
    Text label = archive_string(archive, process->name);
    LaneId id = builder_add_lane(archive->builder, label.size ? label : TEXT("Process"), NO_LANE,
                                 rank == NO_RANK ? (uint64_t)INT32_MAX + place : (uint64_t)rank);
    Name node = trace_name(archive->trace, definitions_name(&archive->definitions, DEFINED_NODE,
                                                            process->location_group.node));
    archive->trace->lanes.at[id].rank = rank;
    archive->trace->lanes.at[id].node = node;
    builder_know_lane(archive->builder, id);
    return placing->lanes[place] = id;
}

/* Within a process, threads come before streams, and those before metrics. */
static void add_lane(const Placing *placing, size_t place, uint8_t *has_thread)
{
    Archive *archive = placing->archive;
    Trace *trace = archive->trace;
    const Definition *defined = &archive->definitions.of[DEFINED_LOCATION].at[place],
                     *process = process_of(archive, defined);
    Location *location = &archive->locations.at[place];
    LaneId parent = process ? process_lane(placing, process) : NO_LANE;
    OTF2_LocationType type = defined->location.type;
    Text label = label_of(placing, defined);
    location->is_device = type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM;
    location->is_first_thread =
        type == OTF2_LOCATION_TYPE_CPU_THREAD &&
        (!process || !has_thread[archive_place(archive, DEFINED_LOCATION_GROUP, process)]);
    if (process && location->is_first_thread)
        has_thread[archive_place(archive, DEFINED_LOCATION_GROUP, process)] = true;
    if (process && location->rank == NO_RANK)
        location->rank = trace->lanes.at[parent].rank;
    location->lane =
        builder_add_lane(archive->builder, label, parent, (uint64_t)type << 32 | place);
    Lane *lane = &trace->lanes.at[location->lane];
    lane->rank = location->rank;
    lane->node = process ? trace->lanes.at[parent].node : NO_NAME;
    lane->alias = trace_name_format(trace, "%lu", (unsigned long)location->id);
    if (location->is_device)
        lane->device = trace_name(trace, device_of(archive, defined, label));
    builder_know_lane(archive->builder, location->lane);
}

void places_make_lanes(Archive *archive)
{
    size_t groups = archive->definitions.of[DEFINED_LOCATION_GROUP].count;
    Placing placing = {archive, NEW_RAW(int32_t, groups + 1), NEW_RAW(LaneId, groups + 1)};
    uint8_t *has_thread = NEW(uint8_t, groups + 1);
    for (size_t i = 0; i < groups; i++) {
        placing.ranks[i] = NO_RANK;
        placing.lanes[i] = NO_LANE;
    }
    EACH (defined, archive->definitions.of[DEFINED_LOCATION])
        *PUSH(archive->locations) = (Location){.id = defined->id, .rank = NO_RANK};
    find_ranks(&placing);
    find_metrics(&placing);
    for (size_t place = 0; place < archive->locations.count && !archive->builder->failed; place++)
        add_lane(&placing, place, has_thread);
    dict_free(&placing.metrics);
    free(has_thread);
    free(placing.lanes);
    free(placing.ranks);
}
