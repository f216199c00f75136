#include "trace/phase_name.h"

#include "base/buffer.h"

static bool is_call(const Namer *namer, Name name)
{
    return namer->shared->roles[name] >= ROLE_MPI;
}

static Code code_at(const Namer *namer, const Track *track, size_t row)
{
    bool has_site = trace_type(namer->shared->trace, track->type)->detail == DETAIL_SITE;
    return (Code){state_name(track, row),
                  has_site ? (uint32_t)series_get(&track->rows, row, STATE_DETAIL) : 0};
}

typedef struct {
    size_t row;
    Name name;
    Time time;
} Cover;

/* The innermost function that has most of the burst, if functions have half of it at all. */
static Code covering(const Namer *namer, const Track *track, size_t *near, Time from, Time to)
{
    enum { MOST_COVERS = 32 };
    if (!track)
        return (Code){0};
    Cover covers[MOST_COVERS];
    size_t count = 0, best = 0;
    Time covered = 0;
    InnermostWalk walk = innermost_walk(track, from, to, *near);
    for (*near = walk.next; innermost_next(&walk);) {
        Name name = innermost_name(&walk);
        if (!name || is_call(namer, name) || namer->shared->unknown[name])
            continue;
        size_t slot = 0;
        while (slot < count && covers[slot].name != name)
            slot++;
        covered += walk.to - walk.from;
        if (slot == MOST_COVERS)
            continue;
        if (slot == count)
            covers[count++] = (Cover){walk.row, name, 0};
        covers[slot].time += walk.to - walk.from;
        best = covers[slot].time > covers[best].time ? slot : best;
    }
    return count && covered > (to - from) / 2 ? code_at(namer, track, covers[best].row) : (Code){0};
}

/* The path of the call that begins at the time, or none. Its callers begin with it. */
static void find_path(const Namer *namer, Time time, CallPath *path)
{
    enum { LONGEST = 64 };
    const Track *stack = namer->stack;
    path->count = 0;
    size_t row = stack ? series_find_near(&stack->rows, time, namer->stack_row) : 0;
    for (; stack && row < stack->rows.count && state_start(stack, row) == time &&
           path->count < LONGEST;
         row++) {
        Code code = code_at(namer, stack, row);
        if (is_call(namer, code.name))
            return;
        if (!namer->shared->unknown[code.name])
            *PUSH(*path) = code;
    }
    path->count = 0;
}

/* Where the two paths part, or the innermost function if the earlier one is unknown. */
static Code parting(const CallPath *path, const CallPath *previous)
{
    size_t common = MIN(path->count, previous->count);
    for (size_t i = 0; i < common; i++)
        if (path->at[i].name != previous->at[i].name)
            return path->at[i];
    if (common && path->count > common)
        return path->at[common];
    for (size_t i = 0; i < common; i++)
        if (path->at[i].site != previous->at[i].site)
            return path->at[i];
    return path->count ? LAST(*path) : (Code){0};
}

static void add_part(Buffer *text, const Trace *trace, Name name, const char *missing)
{
    Text part = name ? trace_text(trace, name) : text_of(missing), rest = part;
    bool is_mpi = trace_role(trace, name) >= ROLE_MPI && text_skip_past(&rest, "_") && rest.size;
    buffer_add(text, is_mpi ? rest : part);
}

static Name pair_name(Namer *namer, Name before, Name after, bool is_last)
{
    Name key[] = {before, after, is_last};
    uint64_t *known = dict_put(&namer->pairs, 0, KEY(key));
    if (*known)
        return (Name)*known;
    const Trace *trace = namer->shared->trace;
    Buffer text = {0};
    pthread_mutex_lock(&namer->shared->naming);
    add_part(&text, trace, before, "start");
    buffer_string(&text, " → ");
    add_part(&text, trace, after, is_last ? "end" : "no state");
    *known = trace_cache_name(trace, buffer_text(&text), ROLE_NONE);
    trace_cache_unknown(trace, (Name)*known);
    pthread_mutex_unlock(&namer->shared->naming);
    buffer_free(&text);
    return (Name)*known;
}

Code phase_name(Namer *namer, Time from, Time to, Name before, Name after)
{
    /* Many samples tell more than the function around them all. */
    enum { MANY_ROWS = 64 };
    const Series *samples = namer->samples ? &namer->samples->rows : NULL;
    bool sampled = samples && series_find_near(samples, to, namer->sample_row) -
                                      series_find_near(samples, from, namer->sample_row) >
                                  MANY_ROWS;
    Code code = covering(namer, namer->stack, &namer->stack_row, from, sampled ? from : to);
    CallPath spare = namer->previous;
    namer->previous = namer->path;
    namer->path = spare;
    find_path(namer, to, &namer->path);
    if (!code.name)
        code = covering(namer, namer->samples, &namer->sample_row, from, to);
    if (!code.name && sampled)
        code = covering(namer, namer->stack, &namer->stack_row, from, to);
    if (!code.name)
        code = parting(&namer->path, &namer->previous);
    return code.name ? code : (Code){pair_name(namer, before, after, to >= namer->end), 0};
}

void phase_name_free(Namer *namer)
{
    free(namer->path.at);
    free(namer->previous.at);
    dict_free(&namer->pairs);
}
