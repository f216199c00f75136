#include "analysis/iterations.h"

#include "analysis/iteration_marks.h"
#include "analysis/main_loop.h"
#include "analysis/main_part.h"
#include "analysis/sampled_ranks.h"
#include "analysis/wait_list.h"
#include "base/spelling.h"
#include "query/select.h"
#include "trace/derive.h"

typedef struct {
    const Trace *trace;
    Work *work;
    Error *error;
    Times edges;
    Buffer words; /* for Iterations.marker */
} Search;

static bool search_calls(Search *search, const Ids *wanted)
{
    Window part;
    if (!main_part_of(search->trace, search->work, &part, search->error))
        return false;
    SampledRanks sample;
    sampled_ranks_find(&sample, search->trace, search->work);
    if (!sample.tracks.count)
        buffer_string(&search->words, "the trace records no calls");
    else if (!work_stopped(search->work))
        search->edges = main_loop_find(search->trace, &sample.tracks, part, wanted, search->work,
                                       &search->words);
    sampled_ranks_free(&sample);
    return true;
}

static bool search_field(Search *search, Name field)
{
    bool present = false;
    EACH (name, search->trace->extra_fields[KIND_STATE])
        present |= *name == field;
    if (present)
        search->edges = marks_by_field(search->trace, field, search->work);
    if (search->edges.count)
        buffer_format(&search->words, "the field %s", trace_text(search->trace, field).at);
    return search->edges.count;
}

static bool search_freely(Search *search)
{
    if (search_field(search, search->trace->iteration_field))
        return true;
    Name first = NO_NAME;
    if (marks_have_names(search->trace)) {
        TypeId stack = trace_type_from(search->trace, ORIGIN_STACK_EVENTS);
        if (!derive_tracks(search->trace, &stack, stack != NO_TYPE, search->work, search->error))
            return false;
        search->edges = marks_by_name(search->trace, search->work, &first);
    }
    if (!search->edges.count)
        return search_calls(search, NULL);
    buffer_format(&search->words, "%s and its like", trace_text(search->trace, first).at);
    return true;
}

/* As with Extrae_event(1000, step). */
static bool search_events(Search *search, TypeId events)
{
    TypeId states = derive_states(search->trace, events);
    if (!derive_tracks(search->trace, &states, 1, search->work, search->error))
        return false;
    search->edges = marks_by_type(search->trace, states, search->work);
    buffer_format(&search->words, search->edges.count ? "the events of %s" : "%s has no events",
                  trace_text(search->trace, trace_type(search->trace, events)->name).at);
    return true;
}

/* An MPI call may have a prefix, as in PMPI_Send. */
static bool is_called(const Trace *trace, Name name, const char *marker)
{
    Text text = trace_text(trace, name);
    return spelling_is(text, text_of(marker)) ||
           (trace_role(trace, name) >= ROLE_MPI && text_take(&text, "P") && text_is(text, marker));
}

static bool search_names(Search *search, const char *marker)
{
    const Trace *trace = search->trace;
    Ids wanted = {0};
    for (Name name = 1; name < trace_name_count(trace); name++)
        if (is_called(trace, name, marker))
            *PUSH(wanted) = name;
    bool known = wanted.count, done = known && search_calls(search, &wanted);
    free(wanted.at);
    if (search->edges.count)
        buffer_format(&search->words, "each call of %s", marker);
    if (known)
        return done;
    Nearest nearest = {.typed = text_of(marker)};
    for (Name name = 1; name < trace_name_count(trace); name++)
        nearest_offer(&nearest, trace_text(trace, name));
    return FAIL(search->error, ERROR_USAGE,
                "--iteration needs a call, a function or an event type, and none is called "
                "'%.80s'; did you mean '%.*s'?",
                marker, SHOWN(nearest.best));
}

static bool search_by(Search *search, const char *marker)
{
    if (search_field(search, trace_find_name(search->trace, text_of(marker))))
        return true;
    Ids types = {0};
    bool is_type = select_types(&types, search->trace, marker, KIND_EVENT, &(Error){0});
    bool done = is_type ? search_events(search, types.at[0]) : search_names(search, marker);
    free(types.at);
    return done;
}

static MemoKey edges_key(const char *asked)
{
    return (MemoKey){"edges of iterations", .text = text_of(asked)};
}

static MemoKey marker_key(const char *asked)
{
    return (MemoKey){"marker of iterations", .text = text_of(asked)};
}

/* A turn that takes no time is none. */
static void keep(const Search *search, const char *asked)
{
    Memos *memos = &search->trace->cache->memos;
    Time *edges = NEW_RAW(Time, search->edges.count + 1);
    size_t count = 0;
    edges[0] = search->edges.count ? search->edges.at[0] : 0;
    EACH (edge, search->edges)
        if (*edge > edges[count])
            edges[++count] = *edge;
    memos_keep(memos, edges_key(asked), edges, (count + 1) * sizeof *edges);
    Buffer words = {0};
    buffer_add(&words, count || !search->edges.count ? buffer_text(&search->words)
                                                     : TEXT("the turns of the loop take no time"));
    buffer_byte(&words, '\0');
    memos_keep(memos, marker_key(asked), words.at, words.count);
}

size_t iterations_begun(const Iterations *iterations, Time time)
{
    return times_up_to(iterations->edges, iterations->count + 1, sizeof(Time), time);
}

size_t iterations_in(const Iterations *iterations, Window window)
{
    size_t before = MAX(iterations_begun(iterations, window.from), 1) - 1,
           begun = MIN(iterations_begun(iterations, window.to - 1), iterations->count);
    return window.from < window.to && begun > before ? begun - before : 0;
}

const Iterations *iterations_known(const Trace *trace, const char *marker)
{
    Cache *cache = trace->cache;
    EACH (known, cache->iterations)
        if (text_equal(text_of((*known)->asked), text_of(marker)))
            return *known;
    Text edges = memos_find(&cache->memos, edges_key(marker));
    if (!edges.at)
        return NULL;
    Iterations *kept = arena_get(&cache->arena, sizeof *kept);
    *kept = (Iterations){(void *)edges.at, edges.size / sizeof(Time) - 1,
                         memos_find(&cache->memos, marker_key(marker)).at,
                         marker && *marker ? text_keep(&cache->arena, text_of(marker)).at : NULL};
    return *PUSH(cache->iterations) = kept;
}

const Iterations *iterations_of(const Trace *trace, const char *marker, Work *work, Error *error)
{
    const Iterations *known = iterations_known(trace, marker);
    if (known)
        return known;
    Search search = {trace, work, error};
    bool done = marker && *marker ? search_by(&search, marker) : search_freely(&search);
    if (work_finished(work, error) && done)
        keep(&search, marker);
    free(search.edges.at);
    buffer_free(&search.words);
    return iterations_known(trace, marker);
}
