/* A short reader to copy from. Its format is the line "#spans", and then a line for each state:
 *
 *     RANK START END NAME
 *
 * with the times in nanoseconds. docs/architecture.md explains the steps. */
#include "parsers/format.h"
#include "parsers/roles.h"

enum { STATE_TYPE };         /* the id of the first type that is added */
enum { KEY_LANE, KEY_NAME }; /* the kinds of key that batch_find looks up */

static bool probe(Text head)
{
    return text_starts(head, "#spans");
}

/* This reader has no state of its own, so it returns the builder in its place. */
static void *begin(Builder *builder, const LoadOptions *options)
{
    (void)options;
    builder->trace->unit_decimals = 9; /* times are in 10^-9 s */
    builder_fix_tick(builder, 0);      /* and one tick is one such unit */
    trace_add_type(builder->trace, KIND_STATE, TEXT("State"));
    builder_know_time(builder, 0); /* the unit is final, and the end is unknown */
    return builder;
}

/* If batch_find has no answer, this thread may change the trace until its block is parsed. */
static LaneId lane_of(Batch *batch, int32_t rank)
{
    const uint64_t *known = batch_find(batch, KEY_LANE, KEY(rank));
    if (known)
        return (LaneId)*known;
    Trace *trace = batch->builder->trace;
    Text label = trace_text(trace, trace_name_format(trace, "rank %d", rank));
    LaneId lane = builder_add_lane(batch->builder, label, NO_LANE, (uint64_t)rank);
    trace->lanes.at[lane].rank = rank;
    builder_know_lane(batch->builder, lane); /* its rank and label are final */
    return (LaneId)batch_remember(batch, KEY_LANE, KEY(rank), lane);
}

static Name name_of(Batch *batch, Text text)
{
    const uint64_t *known = batch_find(batch, KEY_NAME, text);
    if (known)
        return (Name)*known;
    Trace *trace = batch->builder->trace;
    Name name = trace_name(trace, text);
    /* Analyses go by roles, so say what the name means. */
    if (!roles_give_mpi(trace, name))
        roles_give(trace, name, ROLE_COMPUTE);
    return (Name)batch_remember(batch, KEY_NAME, text, name);
}

static bool take_field(Text *line, int64_t *value)
{
    return number_take_signed(line, value) && *value >= 0 && text_take(line, " ");
}

static void parse_line(Batch *batch, Text line)
{
    int64_t rank, start, end;
    if (!take_field(&line, &rank) || !take_field(&line, &start) || !take_field(&line, &end) ||
        rank > INT32_MAX || end < start) {
        batch_problem(batch, PROBLEM_MALFORMED, "expected RANK START END NAME");
        return;
    }
    LaneId lane = lane_of(batch, (int32_t)rank);
    int64_t values[RAW_COLUMNS] = {
        [RAW_TIME] = start, [RAW_SPAN] = end - start, [RAW_VALUE] = name_of(batch, line)};
    /* These two give the trace its extent. */
    batch_see(batch, start);
    batch_reach(batch, end);
    batch_add(batch, RECORD_INTERVAL, lane, STATE_TYPE, values, TEXT(""));
}

/* All threads run this at once, each on its own block of whole lines. */
static void parse_block(void *context, Batch *batch)
{
    (void)context;
    for (size_t i = 0, count = batch_split(batch); i < count; i++) {
        Text line = text_trim(batch_line(batch, i));
        if (line.size && line.at[0] != '#')
            parse_line(batch, line);
    }
}

/* A failure is left in the builder, where the loader finds it. */
static void read_files(void *reader, Source *sources, size_t count)
{
    (void)!reading_sources(reader, sources, count, &(BlockSteps){.parse = parse_block}, NULL);
}

static void end(void *reader)
{
    (void)reader;
}

const Format SPANS = {
    .name = "spans",
    .title = "Spans",
    .probe = probe,
    .begin = begin,
    .read = read_files,
    .end = end,
};
