#include "parsers/chrome/producers/collectives.h"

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

/* One rank's calls in one group. */
typedef struct {
    int64_t group;
    int32_t rank;
    uint64_t count, sequences; /* the second is a sum */
} Share;

typedef struct {
    Reader *reader;
    Dict places, declared;
    ARRAY(Share) shares;
} Census;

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

static void count_call(Census *census, const Track *track, size_t row)
{
    Trace *trace = census->reader->trace;
    int64_t detail = series_get(&track->rows, row, STATE_DETAIL);
    if (detail == COLLECTIVE_UNPAIRED)
        return;
    int64_t key[] = {collective_communicator(detail), trace->lanes.at[track->lane].rank};
    uint64_t *place = dict_put(&census->places, 0, KEY(key));
    if (!*place) {
        *PUSH(census->shares) = (Share){key[0], (int32_t)key[1]};
        *place = census->shares.count;
    }
    census->shares.at[*place - 1].count++;
    if (!detail || (*dict_put(&census->declared, 0, KEY(detail)))++)
        return;
    Call call = call_of(trace, series_bytes(&track->rows, row));
    Ids ranks = ranks_of(census->reader, &call);
    if (ranks.count)
        *PUSH(trace->communicators) = (Communicator){key[0], .ranks = ranks};
}

static void count_track(Census *census, const Track *track)
{
    int64_t names[BLOCK_ROWS];
    for (size_t row = 0; row < track->rows.count; row++) {
        if (row % BLOCK_ROWS == 0)
            series_unpack(&track->rows, row / BLOCK_ROWS, STATE_NAME, names);
        if (trace_role(census->reader->trace, (Name)names[row % BLOCK_ROWS]) >= ROLE_ALL_TO_ALL)
            count_call(census, track, row);
    }
}

static void compare_ranks(const Census *census)
{
    Trace *trace = census->reader->trace;
    Dict firsts = {0};
    EACH (share, census->shares) {
        uint64_t *place = dict_put(&firsts, 0, KEY(share->group));
        *place = *place ? *place : (uint64_t)(share - census->shares.at) + 1;
        const Share *first = &census->shares.at[*place - 1];
        if (first->count == share->count)
            continue;
        Text group = share->group < 0
                         ? TEXT("")
                         : text_format(&trace->arena, " in group %lld", (long long)share->group);
        trace_add_fact(trace, "Collectives",
                       text_format(&trace->arena,
                                   "they do not line up: rank %d has %llu%s, and rank %d has %llu",
                                   first->rank, (unsigned long long)first->count, group.at,
                                   share->rank, (unsigned long long)share->count));
        break;
    }
    dict_free(&firsts);
}

void collectives_describe(Reader *reader)
{
    Trace *trace = reader->trace;
    Census census = {reader};
    EACH (lane, trace->lanes)
        EACH (entry, lane->tracks)
            if (trace->types.at[entry->type].detail == DETAIL_COLLECTIVE)
                count_track(&census, entry->track);
    if (!trace->trimmed)
        compare_ranks(&census);
    dict_free(&census.places);
    dict_free(&census.declared);
    free(census.shares.at);
}
