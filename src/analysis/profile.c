#include "analysis/profile.h"

#include "base/sort.h"

typedef struct {
    Tally tally;
    Dict ids;
    Profile entries;
    char apart[64];
} Part;

typedef struct {
    const Trace *trace;
    const TrackList *tracks;
    Window window;
    ProfileKey key;
    Work *work;
    Part parts[MOST_JOBS];
} Profiling;

static ProfileEntry *add_entry(Part *part, const ProfileEntry *more)
{
    uint64_t key[] = {more->group, more->name};
    uint64_t *id = dict_put(&part->ids, more->type, KEY(key));
    if (!*id) {
        *PUSH(part->entries) = *more;
        *id = part->entries.count;
        return &LAST(part->entries);
    }
    ProfileEntry *entry = &part->entries.at[*id - 1];
    entry->lane = MIN(entry->lane, more->lane);
    entry->count += more->count;
    entry->timed += more->timed;
    entry->sum += more->sum;
    entry->total += more->total;
    entry->self += more->self;
    entry->available += more->available;
    entry->shortest = MIN(entry->shortest, more->shortest);
    entry->longest = MAX(entry->longest, more->longest);
    return entry;
}

static void add_track(void *context, size_t item, size_t worker)
{
    Profiling *profiling = context;
    const Trace *trace = profiling->trace;
    const Track *track = profiling->tracks->at[item];
    const Type *type = trace_type(trace, track->type);
    const Lane *lane = &trace->lanes.at[track->lane];
    Part *part = &profiling->parts[worker];
    Tally *tally = &part->tally;
    tally_prepare(tally, trace);
    tally_stats(tally, track, profiling->window);
    uint64_t group = profiling->key == PROFILE_BY_LANE   ? lane->position
                     : profiling->key == PROFILE_BY_RANK ? (uint32_t)lane->rank
                                                         : 0;
    ProfileEntry entry = {
        .type = type->name, .lane = track->lane, .group = group, .shortest = INT64_MAX};
    /* The entry without a name also counts the lanes. */
    entry.available = profiling->window.to - profiling->window.from;
    add_entry(part, &entry);
    EACH (name, tally->names) {
        const Stat *stat = &tally->stats[*name];
        if (stat->seen && stat->count && !work_stopped(profiling->work))
            add_entry(part, &(ProfileEntry){type->name, *name ? *name : type->gap, track->lane,
                                            group, stat->count, stat->timed, stat->sum, stat->total,
                                            tally->self[*name], stat->shortest, stat->longest, 0});
    }
    tally_clear(tally);
}

static int by_importance(const void *a, const void *b, void *trace)
{
    const ProfileEntry *left = a, *right = b;
    int order = left->type == right->type
                    ? 0
                    : text_compare(trace_text(trace, left->type), trace_text(trace, right->type));
    order = order ? order : ORDER(left->group, right->group);
    order = order ? order : ORDER(right->self, left->self);
    return order ? order
                 : text_compare(trace_text(trace, left->name), trace_text(trace, right->name));
}

Profile profile_of(const Trace *trace, const TrackList *tracks, Window window, ProfileKey key,
                   Work *work)
{
    Profiling *profiling = NEW(Profiling, 1);
    *profiling = (Profiling){trace, tracks, window, key, work};
    work_each(work, tracks->count, add_track, profiling);
    Part *all = profiling->parts;
    for (Part *part = all + 1; part < all + work->jobs; part++) {
        EACH (entry, part->entries)
            if (!work_stopped(work))
                add_entry(all, entry);
        free(part->entries.at);
    }
    Profile profile = {0};
    EACH (entry, all->entries) {
        if (!entry->count || work_stopped(work))
            continue;
        *PUSH(profile) = *entry;
        LAST(profile).available = add_entry(all, &(ProfileEntry){.type = entry->type,
                                                                 .lane = NO_LANE,
                                                                 .group = entry->group,
                                                                 .shortest = INT64_MAX})
                                      ->available;
    }
    if (!SORT_UNTIL_STOPPED(profile, by_importance, (void *)trace, work))
        profile.count = 0;
    for (Part *part = all; part < all + work->jobs; part++) {
        tally_free(&part->tally);
        dict_free(&part->ids);
    }
    free(all->entries.at);
    free(profiling);
    return profile;
}
