#include "parsers/chrome/header.h"

#include "parsers/chrome/producers/producer.h"

static bool read_index(JsonValue value, int64_t *number)
{
    return json_whole(value, number) && *number >= 0 && *number < INT32_MAX;
}

static void read_group(Reader *reader, TraceFile *file, JsonValue declared)
{
    const Scanner *scanner = reader->builder->scanner;
    JsonValue name = json_member(scanner, declared, "pg_name");
    if (!name.text.size)
        return;
    RankGroup group = {text_keep(&reader->arena, name.text)};
    int64_t rank;
    for (JsonWalk walk = json_walk(scanner, json_member(scanner, declared, "ranks"));
         json_next(&walk) && read_index(walk.value, &rank);)
        *PUSH(group.ranks) = (uint32_t)rank;
    *PUSH(file->groups) = group;
}

static void read_distribution(Reader *reader, TraceFile *file, JsonValue value)
{
    const Scanner *scanner = reader->builder->scanner;
    const Keep *keep = reader->builder->keep;
    int64_t number;
    if (read_index(json_member(scanner, value, "world_size"), &number))
        file->world_size = number;
    if (file->rank == NO_RANK && read_index(json_member(scanner, value, "rank"), &number)) {
        file->rank = (int32_t)number;
        file->is_unwanted =
            keep && keep->wants_rank && !keep->wants_rank(keep->context, file->rank);
    }
    for (JsonWalk walk = json_walk(scanner, json_member(scanner, value, "pg_config"));
         json_next(&walk);)
        read_group(reader, file, walk.value);
}

static void read_base(Reader *reader, TraceFile *file, JsonValue value)
{
    (void)reader;
    file->has_base = json_whole(value, &file->base_ns);
}

/* Release 1.0 did not say which part it is. */
static void read_other_data(Reader *reader, TraceFile *file, JsonValue value)
{
    reader->is_some_part |=
        file->producer->is_converted &&
        text_is(json_member(reader->builder->scanner, value, "partial").text, "true");
}

static const struct {
    const char *key;
    void (*read)(Reader *reader, TraceFile *file, JsonValue value);
} MEMBERS[] = {{"distributedInfo", read_distribution},
               {"baseTimeNanoseconds", read_base},
               {"otherData", read_other_data}};

static size_t find_member(Text key)
{
    size_t member = 0;
    while (member < COUNT(MEMBERS) && !text_is(key, MEMBERS[member].key))
        member++;
    return member;
}

bool header_is_known(Text key)
{
    return find_member(key) < COUNT(MEMBERS);
}

void header_read(Reader *reader, TraceFile *file, Text key, JsonValue value)
{
    pthread_mutex_lock(&reader->lock);
    MEMBERS[find_member(key)].read(reader, file, value);
    pthread_mutex_unlock(&reader->lock);
}
