#include "trace/phase_name.h"

#include "base/buffer.h"

static bool is_call(const Namer *namer, Name name)
{
    return namer->shared->roles[name] >= ROLE_MPI;
}

static bool has_sites(const Namer *namer, const Track *track)
{
    return trace_type(namer->shared->trace, track->type)->detail == DETAIL_SITE;
}

typedef struct {
    Code code;
    Time time;
} Cover;

/* The innermost function that has most of the burst, if functions have half of it at all. */
static inline Code covering(const Namer *namer, Playback *playback, Time to)
{
    enum { MOST_COVERS = 32 };
    Cover covers[MOST_COVERS];
    size_t count = 0, best = 0;
    Time covered = 0, length = to - playback->now;
    while (playback->now < to) {
        Time since = playback->now;
        Playing state = playback_step(playback, to);
        if (!state.name || is_call(namer, state.name) || namer->shared->unknown[state.name])
            continue;
        size_t slot = 0;
        while (slot < count && covers[slot].code.name != state.name)
            slot++;
        covered += playback->now - since;
        if (slot == MOST_COVERS)
            continue;
        if (slot == count)
            covers[count++] =
                (Cover){{state.name, has_sites(namer, playback->track) ? state.detail : 0}, 0};
        covers[slot].time += playback->now - since;
        best = covers[slot].time > covers[best].time ? slot : best;
    }
    return count && covered > length / 2 ? covers[best].code : (Code){0};
}

/* The path of the call that begins now, or none. Its callers begin with it. */
static inline void find_path(Namer *namer, CallPath *path)
{
    enum { LONGEST = 64 };
    path->count = 0;
    uint32_t site_bits =
        namer->stack.track && has_sites(namer, namer->stack.track) ? UINT32_MAX : 0;
    for (const Playing *state; path->count < LONGEST && (state = playback_take(&namer->stack));) {
        if (is_call(namer, state->name))
            return;
        if (!namer->shared->unknown[state->name])
            *PUSH(*path) = (Code){state->name, state->detail & site_bits};
    }
    path->count = 0;
}

/* The same from the call's events. A name that is new has no label, and is not marked as unknown.
 */
static void read_path(Namer *namer, Time time, CallPath *path)
{
    const Snapshot *callers = caller_reader_at(&namer->callers, namer->framer, time);
    path->count = 0;
    for (size_t level = callers ? callers->levels : 0; level; level--) {
        Named caller = callers->at[level];
        bool is_new = caller.name >= namer->shared->names;
        if (!is_new && is_call(namer, caller.name))
            return;
        if (caller.name && (is_new || !namer->shared->unknown[caller.name]))
            *PUSH(*path) = (Code){caller.name, caller.site};
    }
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

Name phase_name_neighbour(Namer *namer, const Neighbour *neighbour)
{
    const Track *calls = namer->calls;
    if (!calls || !neighbour->may_be_call)
        return neighbour->name;
    TrackPoint point = track_point(calls, neighbour->time, namer->call_row);
    namer->call_row = point.row;
    bool begins = point.row < calls->rows.count && state_start(calls, point.row) == neighbour->time;
    size_t row = begins ? point.row : point.top;
    return row == NO_ROW ? neighbour->name : state_name(calls, row);
}

/* "Synchronization → Synchronization" would read as waiting, where "Wait → Send" is known for what
 * lies between two calls. */
static void spell_pair(Buffer *text, const Trace *trace, Name before, Name after, bool is_last)
{
    bool has_call = trace_role(trace, before) >= ROLE_MPI || trace_role(trace, after) >= ROLE_MPI,
         is_worded = !has_call && (before || after);
    if (is_worded)
        buffer_string(text, before == after ? PHASE_WORDED "after " : PHASE_WORDED "from ");
    add_part(text, trace, before, "start");
    if (is_worded && before == after)
        return;
    buffer_string(text, is_worded ? " to " : " → ");
    add_part(text, trace, after, is_last ? "end" : "no state");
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
    spell_pair(&text, trace, before, after, is_last);
    *known = trace_cache_name(trace, buffer_text(&text), ROLE_NONE);
    trace_cache_unknown(trace, (Name)*known);
    pthread_mutex_unlock(&namer->shared->naming);
    buffer_free(&text);
    return (Name)*known;
}

Code phase_name(Namer *namer, Time from, Time to, const Neighbour *before, const Neighbour *after)
{
    /* Many samples tell more than the function around them all. */
    enum { MANY_ROWS = 64 };
    Code code = {0};
    if (namer->stack.track) {
        playback_skip(&namer->stack, from);
        code = covering(namer, &namer->stack, to);
    }
    if (namer->samples.track) {
        playback_skip(&namer->samples, from);
        size_t first = namer->samples.next;
        Code sampled = covering(namer, &namer->samples, to);
        if (sampled.name && (!code.name || namer->samples.next - first > MANY_ROWS))
            code = sampled;
    }
    CallPath spare = namer->previous;
    namer->previous = namer->path;
    namer->path = spare;
    if (namer->framer)
        read_path(namer, to, &namer->path);
    else
        find_path(namer, &namer->path);
    if (!code.name)
        code = parting(&namer->path, &namer->previous);
    if (code.name)
        return code;
    Name first = phase_name_neighbour(namer, before);
    return (Code){pair_name(namer, first, phase_name_neighbour(namer, after), to >= namer->end), 0};
}

void phase_name_free(Namer *namer)
{
    playback_end(&namer->stack);
    playback_end(&namer->samples);
    free(namer->path.at);
    free(namer->previous.at);
    dict_free(&namer->pairs);
}
