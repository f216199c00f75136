#include "load/builder.h"

#include "base/source.h"

#include <assert.h>
#include <stdio.h>

static LoadLimits with_defaults(LoadLimits limits)
{
    return (LoadLimits){
        .block_bytes = limits.block_bytes ? limits.block_bytes : SOURCE_BLOCK_BYTES,
        .reserve_bytes = limits.reserve_bytes ? limits.reserve_bytes : 48 << 20,
        .advice = limits.advice ? limits.advice
                                : "after ranklet index it opens in little memory, or read a part "
                                  "with --only and --rank or --time",
        .direct_tracks = limits.direct_tracks ? limits.direct_tracks : 2048,
        .many_tracks = limits.many_tracks ? limits.many_tracks : 256,
        .depot = limits.depot,
    };
}

void builder_init(Builder *builder, Work *work, const Keep *keep, LoadLimits limits)
{
    /* With about twice as many shards as threads, two busy tracks seldom share one. */
    size_t shards = 2;
    while (shards < 2 * (work->jobs - 1))
        shards *= 2;
    *builder = (Builder){.trace = trace_new(),
                         .work = work,
                         .scanner = scan_best(),
                         .keep = keep,
                         .limits = with_defaults(limits),
                         .earliest = INT64_MAX,
                         .latest = INT64_MIN,
                         .shards = shards,
                         .drafts = NEW(Drafts, shards),
                         .links = links_new(shards / 2)};
    builder->trace->pool.depot = builder->trace->cache->pool.depot = limits.depot;
}

void builder_free(Builder *builder)
{
    for (size_t shard = 0; shard < builder->shards; shard++)
        drafts_free(&builder->drafts[shard]);
    free(builder->drafts);
    free(builder->cut.lanes.at);
    links_free(&builder->links);
    dict_free(&builder->renames);
    trace_free(builder->trace);
}

bool builder_allows(const Builder *builder, Access access)
{
    return !builder->is_reading ||
           (builder->access >= access && pthread_equal(builder->accessor, pthread_self()));
}

void builder_fail(Builder *builder, const char *format, ...)
{
    if (atomic_exchange(&builder->failed, true))
        return;
    builder->error.kind = ERROR_IO;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(builder->error.message, sizeof builder->error.message, format, arguments);
    va_end(arguments);
}

void builder_fail_on_depth(Builder *builder, LaneId lane)
{
    const Trace *trace = builder->trace;
    builder_fail(builder, "%s: states on '%.*s' nest deeper than the limit of %d",
                 trace->files.at[0], SHOWN(trace_text(trace, trace->lanes.at[lane].label)),
                 DEPTH_LIMIT);
}

static const char *current_path(const Builder *builder)
{
    const Trace *trace = builder->trace;
    return trace->files.count ? trace->files.at[place_file(builder->next_place)] : "the input";
}

bool builder_add_blank_lanes(Builder *builder, size_t count)
{
    assert(builder_allows(builder, ACCESS_ORDER));
    Trace *trace = builder->trace;
    if (trace->lanes.count + count > LANE_LIMIT) {
        builder_fail(builder, "%s: more lanes than the limit of %d", current_path(builder),
                     LANE_LIMIT);
        return false;
    }
    RESERVE(trace->lanes, count);
    trace->lanes.count += count;
    return true;
}

LaneId builder_add_lane(Builder *builder, Text label, LaneId parent, uint64_t key)
{
    Trace *trace = builder->trace;
    if (!builder_add_blank_lanes(builder, 1))
        return 0;
    LAST(trace->lanes) = builder_new_lane(trace_name(trace, label), parent, key);
    return (LaneId)trace->lanes.count - 1;
}

static bool path_wanted(const Builder *builder, const Lane *lane)
{
    const Trace *trace = builder->trace;
    Buffer path = {0}, longer = {0};
    bool wanted = false;
    /* Its unique name is not known yet, and may get any of its ancestors in front. */
    enum { MOST_ANCESTORS = 16 };
    const Lane *step = lane;
    for (int ancestors = 0; step && !wanted && ancestors < MOST_ANCESTORS; ancestors++) {
        longer.count = 0;
        buffer_format(&longer, "%s%s%.*s", trace_text(trace, step->label).at, path.count ? "/" : "",
                      WHOLE(buffer_text(&path)));
        path.count = 0;
        buffer_add(&path, buffer_text(&longer));
        wanted = builder->keep->wants(builder->keep->context, lane->rank, buffer_text(&path));
        step = step->parent == NO_LANE ? NULL : &trace->lanes.at[step->parent];
    }
    buffer_free(&path);
    buffer_free(&longer);
    return wanted;
}

void builder_know_lane(Builder *builder, LaneId lane)
{
    assert(builder_allows(builder, ACCESS_ORDER));
    Lane *known = &builder->trace->lanes.at[lane];
    if (builder->keep && builder->keep->wants && !path_wanted(builder, known))
        known->dropped = builder->trace->trimmed = true;
}

static Time ticks_of(const Trace *trace, Decimal time)
{
    Wide ticks = 0;
    (void)!decimal_scale(time, trace->decimals - trace->unit_decimals, &ticks);
    return (Time)CLAMP(ticks, -TIME_LIMIT, TIME_LIMIT);
}

void builder_reach_cut_end(Builder *builder)
{
    builder->reach = MAX(builder->reach, ticks_of(builder->trace, builder->cut.to));
}

void builder_apply_cut_window(const Builder *builder)
{
    Trace *trace = builder->trace;
    Time from = ticks_of(trace, builder->cut.from), to = ticks_of(trace, builder->cut.to);
    if (builder->cut.has_window)
        trace->whole = (Window){from, MAX(from, to), true};
}

void builder_know_time(Builder *builder, Time end)
{
    assert(builder_allows(builder, ACCESS_ORDER));
    const Keep *keep = builder->keep;
    Trace *trace = builder->trace;
    if (!keep || (!keep->has_from && !keep->has_to))
        return;
    if (!end &&
        (keep->from.dimension == DIMENSION_PERCENT || keep->to.dimension == DIMENSION_PERCENT)) {
        builder_fail(builder,
                     "%s: this file does not say how long it is, so --only needs --time in units, "
                     "not in percent",
                     current_path(builder));
        builder->error.kind = ERROR_USAGE;
        return;
    }
    trace->decimals = trace->unit_decimals + builder->decimals;
    trace->whole = (Window){0, end, true};
    builder_apply_cut_window(builder);
    /* A tick to spare on each side, since the tick may yet become finer. */
    builder->window = (Window){keep->has_from ? trace_time(trace, keep->from) - 1 : -TIME_LIMIT,
                               keep->has_to ? trace_time(trace, keep->to) + 1 : TIME_LIMIT, true};
    builder->window_known = trace->trimmed = true;
}

void builder_see_time(Builder *builder, Time time)
{
    assert(builder_allows(builder, ACCESS_ORDER));
    builder->earliest = MIN(builder->earliest, time);
    builder->latest = MAX(builder->latest, time);
}

void builder_rename(Builder *builder, TypeId type, Name from, Name to)
{
    assert(builder_allows(builder, ACCESS_ORDER));
    if (from != to)
        *dict_put(&builder->renames, type, KEY(from)) = to;
}

void builder_fix_tick(Builder *builder, int decimals)
{
    assert(!builder->is_reading && builder->earliest > builder->latest);
    builder->decimals = decimals;
    builder->tick_is_fixed = true;
}

Track *builder_track(Builder *builder, LaneId lane, TypeId type, RecordKind kind)
{
    assert(!builder->is_reading);
    Drafts *drafts = &builder->drafts[builder_shard(builder->shards - 1, lane, type)];
    const Draft *draft = drafts_find(drafts, lane, type);
    if (!draft) {
        draft = drafts_add(drafts, &builder->trace->pool, lane, type, kind);
        drafts_attach(drafts, 1, builder->trace);
    }
    return draft->track;
}

void builder_note_stop(Builder *builder)
{
    Trace *trace = builder->trace;
    if (!trace_was_stopped(trace))
        problems_add(&trace->problems, PROBLEM_PARTIAL, builder->next_place,
                     "loading was stopped here, so the trace is partial");
    trace->partial = true;
}
