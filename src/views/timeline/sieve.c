#include "views/timeline/sieve.h"

#include "views/records/states.h"
#include "views/timeline/subject.h"

/* The cache knows a track by its lane, type and level, and has nothing for this level. */
#define LEVEL_OF_COPY UINT32_MAX

/* A flat copy of some states of a track, in which an inner state interrupts the outer ones. */
typedef struct {
    const Track *from;
    Track *into;
    ARRAY(size_t) open; /* rows, outermost first */
    Time now;           /* all before it is copied */
} Copy;

static void copy_until(Copy *copy, Time time)
{
    while (copy->open.count) {
        size_t row = LAST(copy->open);
        Time end = state_end(copy->from, row), to = MIN(end, time);
        int64_t values[FLAT_COLUMNS] = {[STATE_START] = copy->now,
                                        [STATE_SPAN] = to - copy->now,
                                        [STATE_NAME] = state_name(copy->from, row)};
        if (to > copy->now)
            series_add(&copy->into->rows, values, FLAT_COLUMNS, TEXT(""));
        copy->now = MAX(copy->now, to);
        if (end > time)
            break;
        copy->open.count--;
    }
    copy->now = time;
}

typedef struct {
    const Table *table;
    Sieve *sieve;
} Sifting;

static void copy_partition(void *context, size_t index, size_t worker)
{
    (void)worker;
    const Sifting *sifting = context;
    const Partition *partition = &sifting->table->partitions.at[index];
    Copy copy = {partition->track, sifting->sieve->tracks.at[index]};
    for (uint64_t at = mask_next(&partition->mask, 0);
         at < partition->mask.size && !work_stopped(sifting->table->work);
         at = mask_next(&partition->mask, at + 1)) {
        size_t row = partition_item(partition, at);
        copy_until(&copy, state_start(copy.from, row));
        *PUSH(copy.open) = row;
    }
    copy_until(&copy, INT64_MAX);
    series_seal(&copy.into->rows);
    free(copy.open.at);
}

static void take_copies(Sieve *sieve, Timeline *timeline, const Table *table)
{
    enum { TIME_COLUMNS = 2 }; /* the start and the length */
    EACH (track, timeline->tracks) {
        *track = *PUSH(sieve->tracks) =
            track_new(&sieve->pool, (*track)->lane, (*track)->type, FLAT_COLUMNS, TIME_COLUMNS);
        (*track)->level = LEVEL_OF_COPY;
    }
    work_all(table->work, table->partitions.count, copy_partition, &(Sifting){table, sieve});
    timeline->sifted = true;
}

bool sieve_begin(Sieve *sieve, Timeline *timeline)
{
    *sieve = (Sieve){.pool = POOL_INITIALIZER};
    Scope scope = *timeline->scope;
    if (!scope.request.where)
        return true;
    if (subject_is_by_cpu(&scope))
        return FAIL(scope.error, ERROR_USAGE, "--where does not go with --by cpu; use --match");
    scope.request.match = scope.request.exclude = NULL;
    Table *table = table_new(scope.trace, scope.work);
    bool made = states_of_tracks(&scope, &timeline->tracks, table);
    table_count(table);
    made = made && view_filter(&scope, table) && work_finished(scope.work, scope.error);
    if (made)
        take_copies(sieve, timeline, table);
    table_free(table);
    return made;
}

static Track *own_track(const Timeline *timeline, const Track *track)
{
    return track ? trace_track(timeline->scope->trace, track->lane, track->type) : NULL;
}

void sieve_end(Sieve *sieve, Timeline *timeline)
{
    if (timeline->sifted) {
        EACH (track, timeline->tracks)
            *track = own_track(timeline, *track);
        EACH (planned, timeline->planned)
            planned->track = own_track(timeline, planned->track);
        EACH (band, timeline->picture->bands)
            band->track = own_track(timeline, band->track);
    }
    EACH (track, sieve->tracks)
        track_free(*track);
    free((void *)sieve->tracks.at);
    pool_free(&sieve->pool);
}
