#include "parsers/chrome/run.h"

#include "base/path.h"
#include "load/runs.h"
#include "parsers/chrome/producers/producer.h"

#include <time.h>

static const char *path_of(const Reader *reader, const TraceFile *file)
{
    return reader->trace->files.at[file - reader->files.at];
}

static bool has_times(const TraceFile *file)
{
    return file->earliest <= file->latest;
}

/* The number in the like of rank-3.json or worker3.pt.trace.json, or NO_RANK. */
static int32_t rank_in_name(const char *path)
{
    Text name = path_name(text_of(path));
    uint64_t rank;
    if (!text_skip_past(&name, "rank") && !text_skip_past(&name, "worker"))
        return NO_RANK;
    name = text_after(name, text_starts(name, "-") || text_starts(name, "_"));
    return number_take_unsigned(&name, &rank) && rank < INT32_MAX ? (int32_t)rank : NO_RANK;
}

static void take_ranks_from_names(Reader *reader)
{
    EACH (file, reader->files)
        if (reader->files.count == 1 || file->producer->is_converted || file->rank != NO_RANK ||
            rank_in_name(path_of(reader, file)) == NO_RANK)
            return;
    EACH (file, reader->files)
        file->rank = rank_in_name(path_of(reader, file));
    trace_add_fact(reader->trace, "Ranks", TEXT("taken from the names of the files"));
}

static void check_file(const Reader *reader, const TraceFile *file, const TraceFile *first)
{
    Builder *builder = reader->builder;
    const char *one = path_of(reader, first), *other = path_of(reader, file);
    if (file->producer != first->producer)
        runs_refuse(builder, one, other, "one is by %s and the other by %s", first->producer->name,
                    file->producer->name);
    else if (file->producer->is_converted)
        runs_refuse(builder, one, other, "each is a whole trace that ranklet has converted");
    else if (file->world_size && first->world_size && file->world_size != first->world_size)
        runs_refuse(builder, one, other, "one is of %lld ranks and the other of %lld",
                    (long long)first->world_size, (long long)file->world_size);
}

static void check_ranks(Reader *reader, Dict *ranks)
{
    const TraceFile *first = NULL;
    EACH (file, reader->files) {
        if (first && has_times(file))
            check_file(reader, file, first);
        first = first || !has_times(file) ? first : file;
        if (file->rank == NO_RANK)
            continue;
        uint64_t *earlier = dict_put(ranks, 0, KEY(file->rank));
        if (*earlier)
            runs_refuse(reader->builder, reader->trace->files.at[*earlier - 1],
                        path_of(reader, file), "both are of rank %d", file->rank);
        *earlier = (uint64_t)(file - reader->files.at) + 1;
    }
    reader->has_ranks = ranks->count;
}

static void report_absent_ranks(Reader *reader, const Dict *ranks)
{
    int64_t world_size = 0, present = 0;
    EACH (file, reader->files)
        world_size = MAX(world_size, file->world_size);
    EACH (file, reader->files)
        present += file->rank != NO_RANK && file->rank < world_size;
    reader->lacks_ranks = present < world_size;
    if (!reader->lacks_ranks || !present || trace_was_stopped(reader->trace))
        return;
    int32_t absent = 0;
    while (dict_find(ranks, 0, KEY(absent)))
        absent++;
    if (present + 1 == world_size)
        problems_add(&reader->trace->problems, PROBLEM_ABSENT_RANK, NO_PLACE,
                     "the run had %lld ranks, and no file is of rank %d", (long long)world_size,
                     absent);
    else
        problems_add(&reader->trace->problems, PROBLEM_ABSENT_RANK, NO_PLACE,
                     "the run had %lld ranks, and %lld have no file; the first is rank %d",
                     (long long)world_size, (long long)(world_size - present), absent);
}

/* A file that is cut may have lost its base, which is then taken to be that of another. */
static Wide base_of(const Reader *reader, const TraceFile *file, int64_t usual_ns)
{
    int64_t base_ns = file->has_base ? file->base_ns : file->is_unfinished ? usual_ns : 0;
    return (Wide)base_ns *
           POWER_OF_TEN[reader->decimals + MICROSECOND_DECIMALS - NANOSECOND_DECIMALS];
}

/* Nothing else ties files without ranks together. The clocks of hosts differ by far less than that.
 */
static void check_times(const Reader *reader, Time second)
{
    enum { MOST_SECONDS_APART = 600 };
    const TraceFile *first_over = NULL, *last_begun = NULL;
    EACH (file, reader->files) {
        if (!has_times(file) || file->is_unfinished)
            continue;
        if (!first_over || file->latest + file->shift < first_over->latest + first_over->shift)
            first_over = file;
        if (!last_begun || file->earliest + file->shift > last_begun->earliest + last_begun->shift)
            last_begun = file;
    }
    Time gap = first_over ? last_begun->earliest + last_begun->shift - first_over->latest -
                                first_over->shift
                          : 0;
    /* Only Kineto's clock is the same on all hosts. */
    if (gap > 0 &&
        (!reader->has_ranks || (reader->producer->is_flat && gap / second > MOST_SECONDS_APART)))
        runs_refuse(reader->builder, path_of(reader, first_over), path_of(reader, last_begun),
                    "one ends %s before the other begins",
                    units_time(gap, reader->decimals + MICROSECOND_DECIMALS).text);
}

static void tell_origin(const Reader *reader, Wide origin, Time second)
{
    enum { YEAR_2001 = 978307200 };
    Buffer text = {0};
    time_t seconds = (time_t)(origin / second);
    struct tm date;
    char spelled[32];
    number_add_decimal(&text, (Decimal){origin, reader->decimals});
    buffer_string(&text, reader->files.at->has_base ? " us after 1970" : " us in the file");
    if (seconds >= YEAR_2001 && gmtime_r(&seconds, &date) &&
        strftime(spelled, sizeof spelled, "%F %T", &date))
        buffer_format(&text, " (%s UTC)", spelled);
    trace_add_fact(reader->trace, "Time 0", buffer_text(&text));
    buffer_free(&text);
}

/* A clock that has run since 1970, or since the host was started, is set to 0 at the first record.
 */
static void set_clock(Reader *reader)
{
    enum { MOST_SECONDS_BEFORE = 60 };
    Builder *builder = reader->builder;
    Time second = POWER_OF_TEN[reader->decimals + MICROSECOND_DECIMALS];
    Wide earliest = (Wide)1 << 120, latest = -earliest;
    int64_t usual_ns = 0;
    EACH (file, reader->files)
        usual_ns = file->has_base ? file->base_ns : usual_ns;
    EACH (file, reader->files)
        if (has_times(file)) {
            earliest = MIN(earliest, base_of(reader, file, usual_ns) + file->earliest);
            latest = MAX(latest, base_of(reader, file, usual_ns) + file->latest);
        }
    if (earliest > latest)
        return;
    bool is_far = earliest > (Wide)MOST_SECONDS_BEFORE * second ||
                  earliest < -(Wide)MOST_SECONDS_BEFORE * second;
    Wide origin = is_far && !reader->producer->is_converted ? earliest : 0;
    if (latest - origin > TIME_LIMIT || latest - earliest > TIME_LIMIT ||
        earliest - origin < -TIME_LIMIT) {
        builder_fail(builder, "%s: the trace's length overflows the limit of 2^62 ticks",
                     reader->trace->files.at[0]);
        return;
    }
    EACH (file, reader->files)
        file->shift = has_times(file) ? (Time)(base_of(reader, file, usual_ns) - origin) : 0;
    builder_see_time(builder, (Time)(earliest - origin));
    builder_see_time(builder, builder->reach = (Time)(latest - origin));
    check_times(reader, second);
    if (origin)
        tell_origin(reader, origin, second);
}

void run_settle(Reader *reader)
{
    Builder *builder = reader->builder;
    Trace *trace = reader->trace;
    Dict ranks = {0};
    take_ranks_from_names(reader);
    check_ranks(reader, &ranks);
    report_absent_ranks(reader, &ranks);
    dict_free(&ranks);
    set_clock(reader);
    /* Events are in no order, so what is lost may be of any time. */
    trace->partial |= reader->is_cut;
    trace->coverage.ragged |= trace->partial || (reader->is_some_part && !builder->cut.has_window);
    trace->coverage.short_files |=
        reader->is_cut && reader->files.count > 1 && !trace_was_stopped(trace);
    if (builder->earliest > builder->latest)
        return;
    if (!builder->cut.has_window) {
        builder->cut.has_window = true;
        builder->cut.from = (Decimal){builder->earliest, reader->decimals};
        builder->cut.to = (Decimal){builder->latest, reader->decimals};
    }
    builder_reach_cut_end(builder);
    builder_know_time(builder, builder->latest ? builder->latest : 1);
}
