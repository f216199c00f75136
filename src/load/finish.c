#include "load/finish.h"

#include "base/sort.h"
#include "load/coverage.h"
#include "load/direct.h"
#include "load/lanes.h"
#include "load/replay.h"
#include "load/trim.h"
#include "trace/extras.h"

typedef struct {
    Nest nest;
    Problems problems;
    SeriesReader reader;
} Finisher;

typedef struct {
    Builder *builder;
    DraftList drafts;
    Finisher *finishers;
    int64_t scale;
} Finishing;

/* Of intervals that begin together, the longer holds the shorter; an empty one comes first. */
static void order_ties(const Series *rows, Keyed *order)
{
    for (size_t from = 0, to; from < rows->count; from = to) {
        for (to = from + 1; to < rows->count && order[to].key == order[from].key;)
            to++;
        for (size_t i = from; to - from > 1 && i < to; i++) {
            Time span = series_get(rows, order[i].item, RAW_SPAN);
            order[i].key = span ? -span : INT64_MIN;
        }
        sort_keyed(order + from, to - from);
    }
}

HOT static void sort_rows(Track *track, SeriesReader *reader, bool events, bool intervals)
{
    Series *rows = &track->rows, sorted = series_new(rows->pool, rows->columns, rows->timed);
    Keyed *order = NEW_RAW(Keyed, rows->count);
    for (size_t row = 0; row < rows->count; row++)
        order[row] = (Keyed){series_get(rows, row, RAW_TIME), row};
    sort_keyed(order, rows->count);
    if (intervals)
        order_ties(rows, order);
    series_reader_start(reader, rows);
    uint64_t surplus = 0;
    for (size_t i = 0; i < rows->count; i++) {
        /* Unpacking a whole block pays only if many of the next rows are in it. */
        size_t row = order[i].item, block = row / BLOCK_ROWS,
               ahead = order[MIN(i + 8, rows->count - 1)].item / BLOCK_ROWS;
        int64_t apart[MOST_COLUMNS];
        int64_t *values =
            block == reader->block || block == ahead ? series_read(reader, row) : apart;
        if (values == apart)
            series_row(rows, row, apart);
        if (events) {
            values[EVENT_SURPLUS] = (int64_t)surplus;
            surplus += (uint64_t)values[EVENT_MORE];
        }
        series_add(&sorted, values, rows->columns, series_bytes(rows, row));
    }
    free(order);
    series_seal(&sorted);
    series_free(rows);
    *rows = sorted;
    track->size = rows->count + surplus;
}

static void find_longest(Track *track)
{
    int64_t spans[BLOCK_ROWS];
    for (size_t block = 0; block < track->rows.blocks.count; block++) {
        series_unpack(&track->rows, block, MESSAGE_SPAN, spans);
        for (size_t slot = 0; slot < series_block_rows(&track->rows, block); slot++)
            track->longest = MAX(track->longest, spans[slot]);
    }
}

/* Returns false if its states nest too deeply. */
static bool settle_rows(Builder *builder, Finisher *finisher, Draft *draft)
{
    Track *track = draft->track;
    const Type *type = &builder->trace->types.at[track->type];
    trim_finish(builder, draft);
    series_seal(&track->rows);
    bool intervals = type->kind == KIND_STATE && track->rows.timed == 2;
    if (draft->needs_sorting || (intervals && draft->needs_nesting))
        sort_rows(track, &finisher->reader, type->kind == KIND_EVENT, intervals);
    Replay replay = {.builder = builder,
                     .lane = &builder->trace->lanes.at[track->lane],
                     .track = track,
                     .nest = &finisher->nest,
                     .problems = &finisher->problems,
                     .written_twice = type->written_twice};
    if (type->kind == KIND_STATE && draft->needs_nesting)
        replay_states(&replay, &finisher->reader);
    else if (type->kind == KIND_COUNTER)
        replay_counter(&replay, &finisher->reader);
    if (replay.lacks_place && !builder->trace->partial)
        direct_give_up(builder);
    return !finisher->nest.too_deep;
}

static void finish_track(void *context, size_t item, size_t worker)
{
    const Finishing *finishing = context;
    Builder *builder = finishing->builder;
    const Trace *trace = builder->trace;
    Draft *draft = finishing->drafts.at[item];
    Track *track = draft->track;
    if (!(draft->direct ? direct_end(builder, draft)
                        : settle_rows(builder, &finishing->finishers[worker], draft)))
        builder_fail_on_depth(builder, track->lane);
    track->rows.scale = finishing->scale;
    if (track->notes)
        track->notes->scale = finishing->scale;
    if (trace->types.at[track->type].kind == KIND_MESSAGE)
        find_longest(track);
}

static void report_halves(Builder *builder)
{
    LinkHalves halves = links_waiting(&builder->links);
    EACH (half, halves) {
        Text bytes = record_bytes((*half)->record), key = extras_take_text(&bytes);
        problems_add(&builder->trace->problems, PROBLEM_UNMATCHED, (*half)->place,
                     "the link with key '%.*s' never %s", SHOWN(key),
                     (*half)->record->kind == RECORD_LINK_START ? "ends" : "starts");
    }
    free((void *)halves.at);
    links_free(&builder->links);
}

/* Makes the tick a nanosecond or finer if that fits, so that any window can be clipped exactly. */
static int64_t final_scale(Builder *builder)
{
    Trace *trace = builder->trace;
    Time largest = MAX(MAX(-trace->start, trace->end), 1);
    int64_t scale = 1;
    trace->decimals = trace->unit_decimals + builder->decimals;
    for (; trace->decimals < NANOSECOND_DECIMALS && largest * scale <= TIME_LIMIT / 10;
         trace->decimals++)
        scale *= 10;
    return scale;
}

static void scale_extents(Builder *builder, int64_t scale)
{
    Trace *trace = builder->trace;
    trace->resolution = scale;
    trace->start *= scale;
    trace->end *= scale;
    EACH (lane, trace->lanes) {
        lane->start *= scale;
        lane->end *= scale;
    }
}

static int by_size(const void *a, const void *b)
{
    return ORDER((*(Draft *const *)b)->track->rows.count, (*(Draft *const *)a)->track->rows.count);
}

static void finish_tracks(Builder *builder, int64_t scale)
{
    enum { FEW_TRACKS = 4096 };
    Trace *trace = builder->trace;
    Finishing finishing = {builder, drafts_list(builder->drafts, builder->shards),
                           NEW(Finisher, builder->work->jobs), scale};
    /* Largest first, so that no thread is left alone with a large one. */
    if (finishing.drafts.count < FEW_TRACKS)
        SORT(finishing.drafts, by_size);
    work_all(builder->work, finishing.drafts.count, finish_track, &finishing);
    EACH (draft, finishing.drafts)
        trace->types.at[(*draft)->type].used = true;
    for (size_t worker = 0; worker < builder->work->jobs; worker++) {
        problems_move(&trace->problems, &finishing.finishers[worker].problems, 0);
        problems_free(&finishing.finishers[worker].problems);
        nest_free(&finishing.finishers[worker].nest);
    }
    free(finishing.finishers);
    free((void *)finishing.drafts.at);
}

static void discard_drafts(Builder *builder)
{
    for (size_t shard = 0; shard < builder->shards; shard++) {
        EACH (draft, builder->drafts[shard].list) {
            trim_discard(*draft);
            direct_discard(*draft);
        }
    }
}

Trace *finish_trace(Builder *builder, Error *error)
{
    Trace *trace = builder->trace;
    if (!builder->failed) {
        bool timed = builder->earliest <= builder->latest;
        trace->start = timed ? builder->earliest : 0;
        trace->end = timed ? builder->latest : 0;
        Time further = MAX(builder->reach, builder->stated_end);
        trace->end = further ? MAX(trace->end, further) : trace->end;
        series_seal(&trace->trials);
        series_seal(&trace->samples);
        report_halves(builder);
        coverage_mark_lanes(builder);
        names_finish(&trace->names, &trace->problems);
        lanes_finish(trace, builder->work);
        int64_t scale = final_scale(builder);
        finish_tracks(builder, scale);
        scale_extents(builder, scale);
        coverage_finish(builder, scale);
    }
    if (builder->failed) {
        discard_drafts(builder);
        *error = builder->error;
        return NULL;
    }
    builder->trace = NULL;
    return trace;
}
