#include "trace/index.h"

#include "trace/overlap.h"

/* Self time is a signed sum: a state adds its duration to its own name and takes it from its
 * parent's. Running sums of that are kept at checkpoints, which are spaced by the number of names
 * so that they cost at most a byte a state. What cannot be subtracted is kept per chunk. */

enum { CHECKPOINT_ROWS = 128, ROWS_PER_NAME = 8, CHECKPOINTS_PER_CHUNK = 8 };

void tally_prepare(Tally *tally, const Trace *trace)
{
    size_t names = trace_name_count(trace);
    if (tally->room >= names)
        return;
    tally_free(tally);
    *tally = (Tally){.trace = trace,
                     .listed = NEW(uint8_t, names),
                     .self = NEW(Time, names),
                     .stats = NEW(Stat, names),
                     .covered = NEW(Time, names),
                     .room = names};
}

void tally_clear(Tally *tally)
{
    EACH (name, tally->names) {
        tally->listed[*name] = 0;
        tally->self[*name] = 0;
        tally->stats[*name].seen = false;
    }
    tally->names.count = 0;
}

void tally_free(Tally *tally)
{
    free(tally->names.at);
    free(tally->listed);
    free(tally->self);
    free(tally->stats);
    free(tally->covered);
    *tally = (Tally){0};
}

Tally *tallies_new(const Trace *trace, size_t jobs)
{
    Tally *tallies = NEW(Tally, jobs);
    for (size_t worker = 0; worker < jobs; worker++)
        tally_prepare(&tallies[worker], trace);
    return tallies;
}

void tallies_free(Tally *tallies, size_t jobs)
{
    for (size_t worker = 0; worker < jobs; worker++)
        tally_free(&tallies[worker]);
    free(tallies);
}

Name tally_most(const Tally *tally)
{
    Name most = NO_NAME;
    Time longest = 0;
    EACH (name, tally->names) {
        Time time = tally->self[*name];
        if (time > longest ||
            (time == longest && time &&
             text_compare(trace_text(tally->trace, *name), trace_text(tally->trace, most)) < 0)) {
            most = *name;
            longest = time;
        }
    }
    return most;
}

static inline void add_self(Tally *tally, Name name, Time time)
{
    if (RARELY(!tally->listed[name])) {
        tally->listed[name] = 1;
        *PUSH(tally->names) = name;
    }
    tally->self[name] = (Time)((uint64_t)tally->self[name] + (uint64_t)time);
}

static Name name_or_none(const Track *track, size_t row)
{
    return row == NO_ROW ? NO_NAME : state_name(track, row);
}

/* The columns are those of the row's block, where its parent mostly is too. */
static inline Name parent_name(const Track *track, size_t row, size_t up, const Packed *names,
                               const Packed *flags)
{
    size_t slot = row % BLOCK_ROWS;
    if (up <= slot && (packed_get(flags, slot - up) & FLAG_STATUS) != STATUS_UNCLOSED)
        return (Name)packed_get(names, slot - up);
    return name_or_none(track, state_or_parent(track, row - up));
}

HOT static void add_rows(Tally *tally, const Track *track, size_t row, size_t end, Time sign)
{
    Time in_roots = 0;
    size_t known_up = NO_ROW;
    Name parent = NO_NAME;
    while (row < end) {
        size_t block = row / BLOCK_ROWS, stop = MIN(end, (block + 1) * BLOCK_ROWS);
        Packed spans = series_packed(&track->rows, block, STATE_SPAN);
        Packed names = series_packed(&track->rows, block, STATE_NAME);
        Packed ups = track->depths > 1 ? series_packed(&track->rows, block, STATE_UP) : spans;
        Packed flags = track->depths > 1 ? series_packed(&track->rows, block, STATE_FLAGS) : spans;
        for (; row < stop; row++) {
            Time span = packed_get(&spans, row % BLOCK_ROWS) * sign;
            add_self(tally, (Name)packed_get(&names, row % BLOCK_ROWS), span);
            size_t up = track->depths > 1 ? (size_t)packed_get(&ups, row % BLOCK_ROWS) : 0;
            if (!up) {
                in_roots += span;
            } else if (span) {
                if (row - up != known_up)
                    parent = parent_name(track, row, up, &names, &flags);
                known_up = row - up;
                add_self(tally, parent, -span);
            }
        }
    }
    add_self(tally, NO_NAME, -in_roots);
}

/* The last mark at or before the row. */
static size_t find_mark(const Marks *marks, size_t row)
{
    size_t found = 0;
    for (size_t left = marks->count - 1; left > 1; left -= left / 2)
        found += marks->at[found + left / 2].row <= row ? left / 2 : 0;
    return found;
}

static const Mark *nearest_checkpoint(const Index *index, size_t row)
{
    const Mark *mark =
        &index->checkpoints.at[MIN(row / CHECKPOINT_ROWS, index->checkpoints.count - 2)];
    if (mark->row > row || mark[1].row <= row)
        mark = &index->checkpoints.at[find_mark(&index->checkpoints, row)];
    return mark[1].row - row < row - mark->row ? mark + 1 : mark;
}

/* Adds the sums of all rows before `row`, by way of a checkpoint. */
static void add_prefix(Tally *tally, const Track *track, const Index *index, const Mark *mark,
                       size_t row, Time sign)
{
    for (size_t i = 0; i < mark[1].at - mark->at; i++)
        add_self(tally, index->names.at[i], index->sums.at[mark->at + i] * sign);
    add_rows(tally, track, MIN(mark->row, row), MAX(mark->row, row),
             mark->row < row ? sign : -sign);
}

/* For a state that runs through the point: adds its time after that, and returns its parent. */
static size_t add_remains(Tally *tally, const Track *track, size_t row, Time time, Time sign)
{
    Time remains = (state_end(track, row) - time) * sign;
    size_t parent = state_parent(track, row);
    add_self(tally, state_name(track, row), remains);
    add_self(tally, name_or_none(track, parent), -remains);
    return parent;
}

void tally_self(Tally *tally, const Track *track, TrackPoint from, TrackPoint to)
{
    const Mark *first = NULL, *last = NULL;
    const Index *index =
        to.row - from.row > CHECKPOINT_ROWS ? cache_index(tally->trace->cache, track) : NULL;
    if (index) {
        first = nearest_checkpoint(index, from.row);
        last = nearest_checkpoint(index, to.row);
    }
    if (first == last) {
        add_rows(tally, track, from.row, to.row, 1);
    } else {
        add_prefix(tally, track, index, last, to.row, 1);
        add_prefix(tally, track, index, first, from.row, -1);
    }
    /* Above the innermost state that runs through both points, the remains cancel out. */
    while (from.top != to.top) {
        if (to.top == NO_ROW || (from.top != NO_ROW && from.top > to.top))
            from.top = add_remains(tally, track, from.top, from.time, 1);
        else
            to.top = add_remains(tally, track, to.top, to.time, -1);
    }
    add_self(tally, name_or_none(track, to.top), to.time - from.time);
}

static inline Stat *stat_of(Tally *tally, Name name)
{
    Stat *stat = &tally->stats[name];
    if (RARELY(!stat->seen)) {
        add_self(tally, name, 0);
        *stat = (Stat){.name = name, .seen = true, .shortest = INT64_MAX};
        tally->covered[name] = INT64_MIN;
    }
    return stat;
}

static inline void add_stat(Tally *tally, Name name, Time start, Time end)
{
    Stat *stat = stat_of(tally, name);
    stat->count++;
    stat->timed++;
    stat->sum += end - start;
    stat->shortest = MIN(stat->shortest, end - start);
    stat->longest = MAX(stat->longest, end - start);
    if (end > tally->covered[name]) {
        stat->total += end - MAX(start, tally->covered[name]);
        tally->covered[name] = end;
    }
}

/* Prepares for a scan from `row`: notes how far the states around it reach, so that a name nested
 * in itself counts once. Returns the end of the last root before it. */
static Time resume(Tally *tally, const Track *track, size_t row, Window window)
{
    Time root_end = window.from;
    for (row = row ? row - 1 : NO_ROW; row != NO_ROW; row = state_parent(track, row)) {
        Name name = stat_of(tally, state_name(track, row))->name;
        root_end = CLAMP(state_end(track, row), window.from, window.to);
        tally->covered[name] = MAX(tally->covered[name], root_end);
    }
    return root_end;
}

static inline void add_own_times(Tally *tally, const Track *track, size_t block,
                                 const int64_t *spans, const int64_t *names)
{
    int64_t inners[BLOCK_ROWS];
    series_unpack(&track->rows, block, STATE_INNER, inners);
    for (size_t slot = 0; slot < series_block_rows(&track->rows, block); slot++)
        tally->self[names[slot]] += spans[slot] - inners[slot] * track->rows.scale;
}

/* `with_self` is for a scan of a whole track, in which each state's own time is at hand. */
HOT static void scan_rows(Tally *tally, const Track *track, size_t row, size_t end, Window window,
                          bool with_self)
{
    Time root_end = resume(tally, track, row, window);
    int64_t starts[BLOCK_ROWS], spans[BLOCK_ROWS], names[BLOCK_ROWS], flags[BLOCK_ROWS];
    while (row < end) {
        size_t block = row / BLOCK_ROWS, stop = MIN(end, (block + 1) * BLOCK_ROWS);
        series_unpack(&track->rows, block, STATE_START, starts);
        series_unpack(&track->rows, block, STATE_SPAN, spans);
        series_unpack(&track->rows, block, STATE_NAME, names);
        series_unpack(&track->rows, block, STATE_FLAGS, flags);
        for (; row < stop; row++) {
            size_t slot = row % BLOCK_ROWS;
            Time start = starts[slot], finish = MIN(start + spans[slot], window.to);
            if (start > root_end)
                add_stat(tally, NO_NAME, root_end, start);
            root_end = MAX(root_end, finish);
            if ((flags[slot] & FLAG_STATUS) == STATUS_UNCLOSED)
                stat_of(tally, (Name)names[slot])->count++;
            else
                add_stat(tally, (Name)names[slot], start, finish);
        }
        if (with_self)
            add_own_times(tally, track, block, spans, names);
    }
}

static void scan_stats(Tally *tally, const Track *track, size_t row, size_t end, Window window)
{
    scan_rows(tally, track, row, end, window, false);
}

static void add_chunk(Tally *tally, const Index *index, const Mark *chunk)
{
    for (const Stat *part = index->stats.at + chunk->at; part < index->stats.at + chunk[1].at;
         part++) {
        Stat *stat = stat_of(tally, part->name);
        stat->count += part->count;
        stat->timed += part->timed;
        stat->sum += part->sum;
        stat->total += part->total;
        stat->shortest = MIN(stat->shortest, part->shortest);
        stat->longest = MAX(stat->longest, part->longest);
    }
}

/* For rows that lie wholly in the window, as do the gaps before them, so that chunks can serve. */
static void add_whole_rows(Tally *tally, const Track *track, size_t row, size_t end, Window window)
{
    const Index *index = cache_index(tally->trace->cache, track);
    const Mark *chunk = index ? &index->chunks.at[find_mark(&index->chunks, row) + 1] : NULL;
    if (chunk && chunk->row < end && chunk[1].row <= end) {
        scan_stats(tally, track, row, chunk->row, window);
        for (; chunk->row < end && chunk[1].row <= end; chunk++)
            add_chunk(tally, index, chunk);
        row = chunk->row;
    }
    if (row < end)
        scan_stats(tally, track, row, end, window);
}

/* Counts the states anew at their recorded lengths, which no chunk holds. Self times stay. */
static void restore_crossed(Tally *tally, const Track *track, Window window)
{
    EACH (name, tally->names)
        tally->stats[*name].seen &= !*name;
    Overlap overlap = overlap_of_recorded(track, window);
    for (size_t row; overlap_next(&overlap, &row);) {
        Time start = state_start(track, row);
        add_stat(tally, state_name(track, row), MAX(start, window.from),
                 MIN(start + state_recorded_span(track, row), window.to));
    }
    overlap_free(&overlap);
}

static void add_last_gap(Tally *tally, const Track *track, size_t end, Window window)
{
    Time root_end = resume(tally, track, end, window);
    if (root_end < window.to)
        add_stat(tally, NO_NAME, root_end, window.to);
}

/* One pass does, where no index helps and no state is clipped, cut short or left out. */
static bool add_whole_track(Tally *tally, const Track *track, const Overlap *overlap, TrackPoint to,
                            Window window)
{
    if (track->depths < 2 || overlap->first || overlap->end < track->rows.count ||
        to.top != NO_ROW || track->longest || tally->trace->trimmed ||
        cache_index(tally->trace->cache, track))
        return false;
    scan_rows(tally, track, 0, overlap->end, window, true);
    add_last_gap(tally, track, overlap->end, window);
    tally->self[NO_NAME] = stat_of(tally, NO_NAME)->total;
    return true;
}

void tally_stats(Tally *tally, const Track *track, Window window)
{
    TrackPoint from = track_point(track, window.from, 0),
               to = track_point(track, window.to, from.row);
    Overlap overlap = overlap_from_point(track, from, window);
    if (add_whole_track(tally, track, &overlap, to, window)) {
        overlap_free(&overlap);
        return;
    }
    if (track->depths > 1)
        tally_self(tally, track, from, to);
    EACH (row, overlap.carried)
        add_stat(tally, state_name(track, *row), window.from,
                 MIN(state_end(track, *row), window.to));
    /* States that run past the end of the window must be clipped, so chunks serve only between
     * them. Rows from `next` up to `whole` are still to be scanned. */
    RowList leaving = overlap_stack(track, to.top);
    size_t next = overlap.first, whole = next, end = overlap.end;
    EACH (row, leaving) {
        /* A new scan climbs the stack, which pays only before more rows than it is deep. */
        if (*row > whole + track->depths) {
            scan_stats(tally, track, next, whole, window);
            add_whole_rows(tally, track, whole, *row, window);
            next = *row;
        }
        whole = MAX(whole, *row + 1);
    }
    scan_stats(tally, track, next, whole, window);
    add_whole_rows(tally, track, whole, end, window);
    add_last_gap(tally, track, end, window);
    for (size_t i = 0; track->depths == 1 && i < tally->names.count; i++)
        tally->self[tally->names.at[i]] = tally->stats[tally->names.at[i]].total;
    if (track->longest)
        restore_crossed(tally, track, window);
    overlap_free(&overlap);
    free(leaving.at);
}

static void build_checkpoints(Index *index, const Track *track, Tally *tally, Work *work)
{
    for (size_t row = 0; !work_stopped(work);) {
        *PUSH(index->checkpoints) = (Mark){row, index->sums.count};
        EACH (name, tally->names)
            *PUSH(index->sums) = tally->self[*name];
        if (row == track->rows.count)
            break;
        size_t rows =
            (1 + tally->names.count * ROWS_PER_NAME / (CHECKPOINT_ROWS + 1)) * CHECKPOINT_ROWS;
        size_t end = MIN(row + rows, track->rows.count);
        add_rows(tally, track, row, end, 1);
        row = end;
    }
    *PUSH(index->checkpoints) = (Mark){SIZE_MAX, index->sums.count};
    EACH (name, tally->names)
        *PUSH(index->names) = *name;
    tally_clear(tally);
}

static void build_chunks(Index *index, const Track *track, Tally *tally, Work *work)
{
    Window all = {state_start(track, 0), TIME_LIMIT, true};
    size_t last = index->checkpoints.count - 2;
    for (size_t i = 0; i < last && !work_stopped(work); i += CHECKPOINTS_PER_CHUNK) {
        size_t row = index->checkpoints.at[i].row,
               end = index->checkpoints.at[MIN(i + CHECKPOINTS_PER_CHUNK, last)].row;
        *PUSH(index->chunks) = (Mark){row, index->stats.count};
        scan_stats(tally, track, row, end, all);
        work->done += end - row;
        EACH (name, tally->names)
            if (tally->stats[*name].count)
                *PUSH(index->stats) = tally->stats[*name];
        tally_clear(tally);
    }
    *PUSH(index->chunks) = (Mark){track->rows.count, index->stats.count};
    *PUSH(index->chunks) = (Mark){SIZE_MAX, index->stats.count};
}

typedef struct {
    TrackList tracks;
    Index **built; /* for each of them */
    Tally *scratch;
    Work *work;
} Indexing;

static void build_index(void *context, size_t item, size_t worker)
{
    const Indexing *indexing = context;
    if (work_stopped(indexing->work))
        return;
    Index *index = NEW(Index, 1);
    build_checkpoints(index, indexing->tracks.at[item], &indexing->scratch[worker], indexing->work);
    build_chunks(index, indexing->tracks.at[item], &indexing->scratch[worker], indexing->work);
    if (work_stopped(indexing->work))
        checkpoints_free(index);
    else
        indexing->built[item] = index;
}

void index_tracks(const Trace *trace, const TrackList *tracks, Work *work)
{
    Indexing indexing = {.work = work};
    uint64_t rows = 0;
    EACH (track, *tracks) {
        if ((*track)->rows.count <= CHECKPOINT_ROWS || cache_index(trace->cache, *track))
            continue;
        rows += (*track)->rows.count;
        *PUSH(indexing.tracks) = *track;
    }
    if (!rows)
        return;
    indexing.built = NEW(Index *, indexing.tracks.count);
    indexing.scratch = tallies_new(trace, work->jobs);
    work_begin(work, rows);
    work_all(work, indexing.tracks.count, build_index, &indexing);
    for (size_t i = 0; i < indexing.tracks.count; i++)
        if (indexing.built[i])
            cache_add_index(trace->cache, indexing.tracks.at[i], indexing.built[i]);
    tallies_free(indexing.scratch, work->jobs);
    free((void *)indexing.built);
    free((void *)indexing.tracks.at);
}

void index_all_tracks(const Trace *trace, Work *work)
{
    TrackList tracks = {0};
    for (LaneId lane = 0; lane < trace->lanes.count; lane++)
        EACH (entry, *trace_lane_tracks(trace, lane))
            if (trace_type(trace, entry->type)->kind == KIND_STATE)
                *PUSH(tracks) = entry->track;
    index_tracks(trace, &tracks, work);
    free((void *)tracks.at);
    trace->cache->indexed = !work_stopped(work);
}
