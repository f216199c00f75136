#include "analysis/profile.h"

#include "base/aggregator.h"
#include "trace/overlap.h"

enum { NAMES_AHEAD = 8 };

typedef struct {
    const Trace *trace;
    const TrackList *tracks;
    Window window;
    Split split;
    Work *work;
    Tally *tallies;
    Aggregator entries;
} Profiling;

static inline ProfileEntry *entry_for(Subtotals *entries, Name type, uint64_t group, Name name)
{
    uint64_t key[] = {group, name};
    bool is_new;
    ProfileEntry *entry = subtotals_row(entries, type, KEY(key), &is_new);
    if (is_new)
        *entry = (ProfileEntry){
            .type = type, .name = name, .lane = NO_LANE, .group = group, .shortest = INT64_MAX};
    return entry;
}

static void add_entry(void *context, Subtotals *into, const void *row)
{
    (void)context;
    const ProfileEntry *more = row;
    ProfileEntry *entry = entry_for(into, more->type, more->group, more->name);
    entry->lane = MIN(entry->lane, more->lane);
    entry->priority = MAX(entry->priority, more->priority);
    entry->outside |= more->outside;
    entry->sampled |= more->sampled;
    entry->count += more->count;
    entry->timed += more->timed;
    entry->sum += more->sum;
    entry->total += more->total;
    entry->self += more->self;
    entry->available += more->available;
    entry->helpers += more->helpers;
    entry->shortest = MIN(entry->shortest, more->shortest);
    entry->longest = MAX(entry->longest, more->longest);
}

/* A sample counts once for a function, however often that is on its stack. */
static void uncount_recursion(Tally *tally, const Track *track, Window window, Work *work)
{
    Dict last_samples = {0}; /* by name, from 1 */
    uint64_t sample = 0;
    Overlap overlap = overlap_of_intervals(track, window);
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(work);) {
        Name name = state_name(track, row);
        uint64_t *last = dict_put(&last_samples, 0, KEY(name));
        sample += !sample || !state_depth(track, row);
        tally->stats[name].count -= *last == sample;
        *last = sample;
    }
    overlap_free(&overlap);
    dict_free(&last_samples);
}

static void add_track(void *context, size_t item, size_t worker)
{
    Profiling *profiling = context;
    const Trace *trace = profiling->trace;
    const Track *track = profiling->tracks->at[item];
    const Type *type = trace_type(trace, track->type);
    Subtotals *entries = &profiling->entries.of_worker[worker];
    Tally *tally = &profiling->tallies[worker];
    tally_prepare(tally, trace);
    tally_stats(tally, track, profiling->window);
    if (type->origin == ORIGIN_SAMPLED_STACKS && track->depths > 1)
        uncount_recursion(tally, track, profiling->window, profiling->work);
    uint64_t group = split_group(profiling->split, &trace->lanes.at[track->lane]);
    /* The denominator of a share includes lanes where the name never occurs. So it is summed in
     * the group's entry for NO_NAME, and copied to the others later. */
    ProfileEntry *nameless = entry_for(entries, type->name, group, NO_NAME);
    nameless->lane = MIN(nameless->lane, track->lane);
    nameless->priority = MAX(nameless->priority, type->priority);
    nameless->available += profiling->window.to - profiling->window.from;
    nameless->helpers += trace->offloads && trace->lanes.at[track->lane].duty == DUTY_HELPER;
    EACH (name, tally->names) {
        const Stat *stat = &tally->stats[*name];
        uint64_t later[] = {group, name[MIN(NAMES_AHEAD, &LAST(tally->names) - name)]};
        subtotals_prefetch(entries, type->name, KEY(later));
        if (stat->seen && stat->count && !work_stopped(profiling->work))
            add_entry(NULL, entries,
                      &(ProfileEntry){.type = type->name,
                                      .priority = type->priority,
                                      .name = *name ? *name : type->gap,
                                      .lane = track->lane,
                                      .group = group,
                                      .outside = !*name && type->origin != ORIGIN_RECORDED,
                                      .sampled = type->origin == ORIGIN_SAMPLED_STACKS,
                                      .count = stat->count,
                                      .timed = stat->timed,
                                      .sum = stat->sum,
                                      .total = stat->total,
                                      .self = tally->self[*name],
                                      .shortest = stat->shortest,
                                      .longest = stat->longest});
    }
    tally_clear(tally);
}

/* Copies the available time from the nameless entries, and drops those that held nothing else. */
static void copy_available(Subtotals *all, Work *work)
{
    ProfileEntry *entries = all->rows;
    for (size_t i = 0; i < all->count && !work_stopped(work); i++) {
        const ProfileEntry *nameless = entry_for(all, entries[i].type, entries[i].group, NO_NAME);
        entries[i].available = nameless->available;
        entries[i].helpers = nameless->helpers;
    }
    size_t kept = 0;
    for (size_t i = 0; i < all->count && !work_stopped(work); i++)
        if (entries[i].count)
            entries[kept++] = entries[i];
    all->count = kept;
}

static int by_importance(const void *a, const void *b, void *trace)
{
    const ProfileEntry *left = a, *right = b;
    int order = ORDER(right->priority, left->priority);
    order = order || left->type == right->type
                ? order
                : text_compare(trace_text(trace, left->type), trace_text(trace, right->type));
    order = order ? order : ORDER(left->group, right->group);
    order = order ? order : ORDER(left->outside, right->outside);
    order = order ? order : ORDER(right->self, left->self);
    return order ? order
                 : text_compare(trace_text(trace, left->name), trace_text(trace, right->name));
}

static Profile add_up(const Trace *trace, const TrackList *tracks, Window window, Split split,
                      Work *work)
{
    Profiling profiling = {.trace = trace,
                           .tracks = tracks,
                           .window = window,
                           .split = split,
                           .work = work,
                           .tallies = NEW(Tally, work->jobs),
                           .entries = aggregator_new(sizeof(ProfileEntry), work)};
    work_each(work, tracks->count, add_track, &profiling);
    tallies_free(profiling.tallies, work->jobs);
    copy_available(aggregator_merge(&profiling.entries, add_entry, NULL), work);
    aggregator_sort(&profiling.entries, by_importance, (void *)trace);
    Profile profile;
    AGGREGATOR_FINISH(&profiling.entries, profile);
    return profile;
}

Profile profile_of(const Trace *trace, const TrackList *tracks, Window window, Split split,
                   Work *work)
{
    Memos *memos = &trace->cache->memos;
    Buffer question = {0};
    memo_add_tracks(&question, tracks);
    MemoKey key = {"profile", window, split, buffer_text(&question)};
    Text kept = memos_find(memos, key);
    Profile profile;
    if (kept.at) {
        size_t count = kept.size / sizeof(ProfileEntry);
        profile = (Profile){memcpy(NEW_RAW(char, kept.size), kept.at, kept.size), count, count};
    } else {
        profile = add_up(trace, tracks, window, split, work);
        memos_offer(memos, key, profile.at, profile.count * sizeof *profile.at, work);
    }
    buffer_free(&question);
    return profile;
}
