#include "analysis/iterations.h"

#include "analysis/main_part.h"
#include "analysis/useful.h"

enum { LEAST_TURNS = 4 };

typedef ARRAY(Time) Times;

/* The calls of that name end the turns. */
static Times edges_by(const Track *calls, Window part, Name name)
{
    Times edges = {0};
    *PUSH(edges) = part.from;
    for (size_t row = series_find(&calls->rows, part.from); row < calls->rows.count; row++)
        if (state_name(calls, row) == name && state_end(calls, row) > LAST(edges) &&
            state_end(calls, row) <= part.to)
            *PUSH(edges) = state_end(calls, row);
    return edges;
}

/* Of the calls that move data and recur, the rarest. */
static Name choose_marker(const Trace *trace, const Track *calls)
{
    size_t *counts = NEW(size_t, trace_name_count(trace));
    for (size_t row = 0; row < calls->rows.count; row++)
        counts[state_name(calls, row)]++;
    Name best = NO_NAME;
    for (size_t row = 0; row < calls->rows.count; row++) {
        Name name = state_name(calls, row);
        if (trace_role(trace, name) >= ROLE_SEND && counts[name] >= LEAST_TURNS &&
            (!best || counts[name] <= counts[best]))
            best = name;
    }
    free(counts);
    return best;
}

static const Iterations *keep(const Trace *trace, const Times *edges, const char *marker,
                              const char *asked)
{
    Arena *arena = &trace->cache->arena;
    Iterations *kept = arena_get(arena, sizeof *kept);
    *kept = (Iterations){.edges = arena_get(arena, (edges->count + 1) * sizeof(Time)),
                         .count = edges->count ? edges->count - 1 : 0,
                         .marker = text_format(arena, "%s", marker).at,
                         .asked = asked ? text_format(arena, "%s", asked).at : NULL};
    for (size_t i = 0; i <= kept->count; i++)
        kept->edges[i] = edges->count ? edges->at[i] : 0;
    return *PUSH(trace->cache->iterations) = kept;
}

const Iterations *iterations_of(const Trace *trace, const char *marker, Work *work, Error *error)
{
    EACH (known, trace->cache->iterations)
        if (text_equal(text_of((*known)->asked), text_of(marker)))
            return *known;
    Window part;
    if (!main_part_of(trace, work, &part, error))
        return NULL;
    const Track *calls = NULL;
    for (size_t i = 0; i < trace->order.count && !calls; i++)
        calls = mpi_track(trace, trace->order.at[i]);
    Name name = !calls   ? NO_NAME
                : marker ? trace_find_name(trace, text_of(marker))
                         : choose_marker(trace, calls);
    Times edges = name ? edges_by(calls, part, name) : (Times){0};
    const Iterations *found =
        keep(trace, &edges, name ? trace_text(trace, name).at : "no call recurs", marker);
    free(edges.at);
    return found;
}
