#include "trace/level.h"

#include "trace/index.h"

static void copy_states(Track *level, const Track *track, size_t depth, Work *work)
{
    work_begin(work, track->rows.count);
    for (size_t row = 0; row < track->rows.count && !work_stopped(work);) {
        atomic_store_explicit(&work->done, row, memory_order_relaxed);
        if (state_depth(track, row) < depth) {
            row++;
            continue;
        }
        int64_t values[] = {state_start(track, row), series_get(&track->rows, row, STATE_SPAN),
                            state_name(track, row)};
        series_add(&level->rows, values, COUNT(values), TEXT(""));
        row = state_after(track, row);
    }
    series_seal(&level->rows);
}

static Track *add_level(Cache *cache, const Track *track, size_t depth, Work *work)
{
    PoolMark mark = pool_mark(&cache->pool);
    Track *level = track_new(&cache->pool, track->lane, track->type, STATE_NAME + 1, 2);
    level->level = (uint32_t)depth + 1;
    copy_states(level, track, depth, work);
    if (!work_stopped(work)) {
        cache_add_level(cache, level);
        return level;
    }
    track_free(level);
    pool_rewind(&cache->pool, mark);
    return NULL;
}

void level_make(const Trace *trace, const Track *track, size_t depth, Work *work)
{
    if (track->depths == 1)
        return;
    Track *level = cache_level(trace->cache, track, depth);
    level = level ? level : add_level(trace->cache, track, depth, work);
    if (level && trace->cache->indexed)
        index_tracks(trace, &(TrackList){&level, 1, 1}, work);
}
