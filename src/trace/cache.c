#include "trace/cache.h"

#include <assert.h>

enum {
    SPACE_INDEXES,
    SPACE_LEVELS,
    SPACE_UNITED /* and one more for each further kind */
};

typedef struct {
    LaneId lane;
    TypeId type;
    uint32_t level;
} TrackKey;

static TrackKey key_of(const Track *track)
{
    return (TrackKey){track->lane, track->type, track->level};
}

Cache *cache_new(void)
{
    Cache *cache = NEW_RAW(Cache, 1);
    *cache = (Cache){.pool = POOL_INITIALIZER};
    names_init(&cache->names);
    cache->symbols = symbol_memo_new();
    return cache;
}

void cache_free(Cache *cache)
{
    memos_free(&cache->memos);
    EACH (index, cache->indexes)
        checkpoints_free(*index);
    EACH (track, cache->owned)
        track_free(*track);
    for (size_t lane = 0; lane < cache->lanes; lane++)
        free(cache->tracks[lane].at);
    EACH (united, cache->united) {
        free((void *)(*united)->tracks.at);
        free(*united);
    }
    free((void *)cache->united.at);
    free((void *)cache->iterations.at);
    arena_free(&cache->arena);
    free(cache->looks.at);
    free(cache->tracks);
    free((void *)cache->indexes.at);
    free((void *)cache->owned.at);
    free(cache->readiness.at);
    free(cache->types.at);
    dict_free(&cache->places);
    names_free(&cache->names);
    symbol_memo_free(cache->symbols);
    pool_free(&cache->pool);
    free(cache);
}

Readiness cache_readiness(const Cache *cache, TypeId type)
{
    return type < cache->readiness.count ? (Readiness)cache->readiness.at[type] : TRACKS_MISSING;
}

void cache_set_readiness(Cache *cache, TypeId type, Readiness readiness)
{
    while (cache->readiness.count <= type)
        *PUSH(cache->readiness) = TRACKS_MISSING;
    cache->readiness.at[type] = (uint8_t)readiness;
}

const Index *cache_index(const Cache *cache, const Track *track)
{
    TrackKey key = key_of(track);
    const uint64_t *place = dict_find(&cache->places, SPACE_INDEXES, KEY(key));
    return place ? cache->indexes.at[*place] : NULL;
}

Track *cache_level(const Cache *cache, const Track *track, size_t depth)
{
    TrackKey key = {track->lane, track->type, (uint32_t)depth + 1};
    const uint64_t *place = dict_find(&cache->places, SPACE_LEVELS, KEY(key));
    return place ? cache->owned.at[*place] : NULL;
}

void cache_add_index(Cache *cache, const Track *track, Index *index)
{
    assert(!cache_index(cache, track));
    TrackKey key = key_of(track);
    *PUSH(cache->indexes) = index;
    *dict_put(&cache->places, SPACE_INDEXES, KEY(key)) = cache->indexes.count - 1;
}

void cache_add_level(Cache *cache, Track *level)
{
    assert(level->level && !cache_level(cache, level, level->level - 1));
    TrackKey key = key_of(level);
    *PUSH(cache->owned) = level;
    *dict_put(&cache->places, SPACE_LEVELS, KEY(key)) = cache->owned.count - 1;
}

static Buffer key_of_list(const TrackList *tracks)
{
    Buffer keys = {0};
    EACH (track, *tracks) {
        TrackKey key = key_of(*track);
        buffer_add(&keys, KEY(key));
    }
    return keys;
}

const United *cache_united(const Cache *cache, UnitedKind kind, const TrackList *sources)
{
    Buffer key = key_of_list(sources);
    const uint64_t *place = dict_find(&cache->places, SPACE_UNITED + kind, buffer_text(&key));
    buffer_free(&key);
    return place ? cache->united.at[*place] : NULL;
}

void cache_add_united(Cache *cache, UnitedKind kind, const TrackList *sources, United united)
{
    Buffer key = key_of_list(sources);
    *dict_put(&cache->places, SPACE_UNITED + kind, buffer_text(&key)) = cache->united.count;
    buffer_free(&key);
    *PUSH(cache->united) = NEW_RAW(United, 1);
    *LAST(cache->united) = united;
}

void cache_own_united(Cache *cache, Track *track)
{
    /* A level that no depth has, so that its index is told from that of its lane's own track. */
    track->level = FIRST_UNITED_LEVEL + (uint32_t)cache->owned.count;
    *PUSH(cache->owned) = track;
}
