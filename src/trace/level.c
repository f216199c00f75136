#include "trace/level.h"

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

Track *level_of_track(Track *track, size_t depth, Work *work)
{
    if (track->depths == 1)
        return track;
    if (!track->levels)
        track->levels = NEW(Track *, track->depths);
    if (track->levels[depth])
        return track->levels[depth];
    Pool *pool = track->rows.pool;
    PoolMark mark = pool_mark(pool);
    Track *level = track_new(pool, track->lane, track->type, STATE_NAME + 1, 2);
    copy_states(level, track, depth, work);
    if (!work_stopped(work))
        return track->levels[depth] = level;
    track_free(level);
    pool_rewind(pool, mark);
    return NULL;
}
