#include "parsers/chrome/reader.h"

void reader_init(Reader *reader, Builder *builder)
{
    *reader = (Reader){builder, builder->trace, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < NAME_SHARDS; i++)
        reader->shards[i] = (NameShard){PTHREAD_MUTEX_INITIALIZER};
}

Name reader_name(Reader *reader, Text text)
{
    NameShard *shard = &reader->shards[dict_hash_key(1, text) % NAME_SHARDS];
    pthread_mutex_lock(&shard->lock);
    uint64_t *known = dict_put(&shard->names, 0, text);
    if (!*known) {
        pthread_mutex_lock(&reader->lock);
        *known = trace_name(reader->trace, text);
        pthread_mutex_unlock(&reader->lock);
    }
    Name name = (Name)*known;
    pthread_mutex_unlock(&shard->lock);
    return name;
}

uint32_t reader_list(Reader *reader, const Name *names, size_t count)
{
    pthread_mutex_lock(&reader->lock);
    uint32_t list = trace_list(reader->trace, names, count);
    pthread_mutex_unlock(&reader->lock);
    return list;
}

uint32_t reader_thread(Reader *reader, ThreadKey key)
{
    pthread_mutex_lock(&reader->lock);
    uint64_t *known = dict_put(&reader->thread_ids, 0, KEY(key));
    if (!*known) {
        *PUSH(reader->threads) = (Thread){key, .lane = NO_LANE};
        *known = reader->threads.count;
    }
    uint32_t id = (uint32_t)*known - 1;
    pthread_mutex_unlock(&reader->lock);
    return id;
}

Place reader_place(const Reader *reader, int64_t position, int64_t line)
{
    const LineMark *mark = reader->lines.at;
    for (size_t left = reader->lines.count; left > 1; left -= left / 2)
        mark += mark[left / 2].position <= position ? left / 2 : 0;
    return mark->line + (Place)line;
}

Text reader_spell_owner(const Reader *reader, Owner owner)
{
    return owner_is_number(owner)
               ? text_format(&reader->trace->arena, "%lld", (long long)(owner / 2))
               : trace_text(reader->trace, (Name)(owner / 2));
}

void reader_free(Reader *reader)
{
    EACH (file, reader->files) {
        EACH (group, file->groups)
            free(group->ranks.at);
        free(file->groups.at);
    }
    free(reader->files.at);
    arena_free(&reader->arena);
    free(reader->lines.at);
    free(reader->threads.at);
    dict_free(&reader->thread_ids);
    for (size_t i = 0; i < NAME_SHARDS; i++)
        dict_free(&reader->shards[i].names);
}
