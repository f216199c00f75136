#include "parsers/chrome/producers/collectives.h"

#include "parsers/chrome/producers/lineup.h"
#include "parsers/roles.h"
#include "trace/extras.h"

typedef struct {
    const char *word;
    Role role;
    uint8_t traits;
} Collective;

/* The first whose word is in the name. An all-to-all runs as SendRecv. */
static const Collective NCCL[] = {{"SendRecv", ROLE_ALL_TO_ALL, TRAIT_SPARSE},
                                  {"Broadcast", ROLE_FROM_ROOT},
                                  {"_Reduce_", ROLE_TO_ROOT},
                                  {"", ROLE_ALL_TO_ALL}};
static const Collective GLOO[] = {{":send", ROLE_SEND},           {":recv", ROLE_RECEIVE},
                                  {":broadcast", ROLE_FROM_ROOT}, {":scatter", ROLE_FROM_ROOT},
                                  {":reduce_", ROLE_ALL_TO_ALL},  {":reduce", ROLE_TO_ROOT},
                                  {":gather", ROLE_TO_ROOT},      {"", ROLE_ALL_TO_ALL}};

static bool is_nccl_kernel(Text name)
{
    text_take(&name, "void ");
    return (text_take(&name, "nccl") || text_take(&name, "rccl")) && !text_starts(name, ":") &&
           text_find(name, "Kernel");
}

void collectives_give_role(Trace *trace, Name name)
{
    Text text = trace_text(trace, name);
    const Collective *operation = text_starts(text, "gloo:") ? GLOO
                                  : is_nccl_kernel(text)     ? NCCL
                                                             : NULL;
    if (!operation)
        return;
    while (*operation->word && !text_find(text, operation->word))
        operation++;
    roles_give(trace, name, operation->role);
    NameInfo *info = &trace->names.list.at[name];
    info->traits = operation->traits;
    info->reduces = text_find(text, "all_reduce") || text_find(text, "AllReduce");
}

/* What a collective's fields say. */
typedef struct {
    Text group, ranks, operation, size, sequence;
} Call;

static Call call_of(const Trace *trace, Text fields)
{
    static const struct {
        const char *key;
        size_t offset;
    } FIELDS[] = {{"Process Group Name", offsetof(Call, group)},
                  {"Process Group Ranks", offsetof(Call, ranks)},
                  {"Collective name", offsetof(Call, operation)},
                  {"Group size", offsetof(Call, size)},
                  {"Seq", offsetof(Call, sequence)}};
    Call call = {0};
    for (Extras extras = extras_of(trace, fields); extras_next(&extras);)
        for (size_t i = 0; i < COUNT(FIELDS); i++)
            if (text_is(trace_text(trace, extras.name), FIELDS[i].key))
                *(Text *)(void *)((char *)&call + FIELDS[i].offset) = extras.value;
    return call;
}

/* A group's name is mostly a small number, and else a hash. */
static int64_t id_of(Text group)
{
    enum { HASHED = 1 << 30 };
    uint64_t number;
    return (int64_t)(number_unsigned(group, &number) && number < HASHED
                         ? number
                         : HASHED + dict_hash_key(0, group) % HASHED);
}

/* In a larger group than two, only the two ranks of a send make a call. */
int64_t collectives_communicator(const Reader *reader, Text fields)
{
    Call call = call_of(reader->trace, fields);
    bool is_of_two = text_starts(call.operation, "send") || text_starts(call.operation, "recv") ||
                     text_is(call.operation, "coalesced");
    if ((is_of_two && !text_is(call.size, "2")) || (!call.group.size && reader->lacks_ranks) ||
        !reader->has_ranks)
        return COLLECTIVE_UNPAIRED;
    return call.group.size ? 2 * (id_of(call.group) + 1) : 0;
}

/* Kineto shortens a long list with dots. Then only their number is known, and that will do. */
static Ids ranks_of(const Reader *reader, const Call *call)
{
    Ids ranks = {0};
    EACH (file, reader->files)
        EACH (group, file->groups)
            if (group->ranks.count && text_equal(group->name, call->group)) {
                EACH (rank, group->ranks)
                    *PUSH(ranks) = *rank;
                return ranks;
            }
    uint64_t rank, size;
    for (Text rest = call->ranks; rest.size;)
        if (number_take_unsigned(&rest, &rank))
            *PUSH(ranks) = (uint32_t)rank;
        else
            rest = text_after(rest, 1);
    if (number_unsigned(call->size, &size) && size <= LANE_LIMIT && size != ranks.count)
        for (ranks.count = 0; ranks.count < size;) {
            uint32_t next = (uint32_t)ranks.count;
            *PUSH(ranks) = next;
        }
    return ranks;
}

typedef struct {
    const Trace *trace;
    CollectiveCalls *of_lane;
} Census;

static CollectiveCall call_at(const Trace *trace, Track *track, size_t row)
{
    Text number = call_of(trace, series_bytes(&track->rows, row)).sequence;
    int64_t sequence;
    return (CollectiveCall){
        track,
        row,
        collective_communicator(series_get(&track->rows, row, STATE_DETAIL)),
        number.size && number_signed(number, &sequence) && sequence >= 0 ? sequence : NO_SEQUENCE,
        state_start(track, row),
        state_start(track, row) + state_recorded_span(track, row),
        trace->lanes.at[track->lane].rank,
        state_name(track, row)};
}

static void list_track(const Trace *trace, Track *track, CollectiveCalls *calls)
{
    int64_t names[BLOCK_ROWS];
    for (size_t row = 0; row < track->rows.count; row++) {
        if (row % BLOCK_ROWS == 0)
            series_unpack(&track->rows, row / BLOCK_ROWS, STATE_NAME, names);
        if (trace_role(trace, (Name)names[row % BLOCK_ROWS]) >= ROLE_ALL_TO_ALL &&
            series_get(&track->rows, row, STATE_DETAIL) != COLLECTIVE_UNPAIRED)
            *PUSH(*calls) = call_at(trace, track, row);
    }
}

static void list_lane(void *context, size_t lane, size_t worker)
{
    (void)worker;
    const Census *census = context;
    EACH (entry, census->trace->lanes.at[lane].tracks)
        if (census->trace->types.at[entry->type].detail == DETAIL_COLLECTIVE)
            list_track(census->trace, entry->track, &census->of_lane[lane]);
}

static void declare_groups(const Reader *reader, const CollectiveCalls *calls)
{
    Trace *trace = reader->trace;
    Dict declared = {0};
    EACH (each, *calls) {
        if (each->group < 0 || (*dict_put(&declared, 0, KEY(each->group)))++)
            continue;
        Call call = call_of(trace, series_bytes(&each->track->rows, each->row));
        Ids ranks = ranks_of(reader, &call);
        if (ranks.count)
            *PUSH(trace->communicators) = (Communicator){each->group, .ranks = ranks};
        else
            free(ranks.at);
    }
    dict_free(&declared);
}

void collectives_describe(Reader *reader)
{
    Trace *trace = reader->trace;
    Census census = {trace, NEW(CollectiveCalls, trace->lanes.count)};
    work_all(reader->builder->work, trace->lanes.count, list_lane, &census);
    CollectiveCalls all = {0};
    for (size_t lane = 0; lane < trace->lanes.count; lane++) {
        EACH (call, census.of_lane[lane])
            *PUSH(all) = *call;
        free(census.of_lane[lane].at);
    }
    declare_groups(reader, &all);
    if (!trace->trimmed && !trace->partial)
        lineup_check(trace, &all);
    free(all.at);
    free(census.of_lane);
}
