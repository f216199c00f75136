#include "views/scope.h"

#include "analysis/main_part.h"
#include "base/spelling.h"
#include "trace/derive.h"
#include "views/timeline/phased.h"

bool scope_lacks_time(const Trace *trace)
{
    Window covered = trace->coverage.window;
    return trace->trimmed && (trace->kept.from > covered.from || trace->kept.to < covered.to);
}

const Iterations *scope_iterations(const Scope *scope)
{
    const Iterations *iterations =
        iterations_of(scope->trace, scope->request.iteration, scope->work, scope->error);
    if (!iterations || iterations->count)
        return iterations;
    error_set(scope->error, ERROR_UNAVAILABLE, "this run has no iterations, as %s%s",
              iterations->marker, iterations->asked ? "" : "; --iteration NAME names a marker");
    return NULL;
}

static bool find_iterations(const Scope *scope, Window *window)
{
    const Period *time = &scope->request.time;
    const Iterations *iterations = scope_iterations(scope);
    if (!iterations) {
        /* A view could answer that with an empty table, but a window has no such form. */
        if (scope->error->kind == ERROR_UNAVAILABLE)
            scope->error->kind = ERROR_USAGE;
        return false;
    }
    uint64_t last = time->last ? time->last : MAX(time->first, iterations->count);
    if (last > iterations->count)
        return FAIL(scope->error, ERROR_USAGE,
                    "there is no iteration %lu: the run has %zu, marked by %s", (unsigned long)last,
                    iterations->count, iterations->marker);
    *window = (Window){iterations->edges[time->first - 1], iterations->edges[last]};
    return true;
}

bool scope_find_time(Scope *scope)
{
    Period *time = &scope->request.time;
    if (time->kind == PERIOD_TIMES)
        return true;
    if (scope_lacks_time(scope->trace))
        return FAIL(
            scope->error, ERROR_USAGE,
            "'%.80s' is found from the whole run, and only a part of its time was kept; give "
            "times instead, or keep ranks only",
            time->typed);
    Window window;
    if (time->kind == PERIOD_MAIN ? !main_part_of(scope->trace, scope->work, &window, scope->error)
                                  : !find_iterations(scope, &window))
        return false;
    Period found = period_of_ticks(scope->trace, window.from, window.to);
    time->from = found.from;
    time->to = found.to;
    time->has_from = time->has_to = true;
    return true;
}

bool scope_open(Scope *scope)
{
    const Request *request = &scope->request;
    scope->selection = (Selection){0};
    if (!scope_find_time(scope))
        return false;
    scope->selection.window = select_window(scope->trace, &request->time);
    LaneChoice choice;
    bool valid = select_choose_lanes(&choice, request->rank, request->lane, scope->error);
    choice.only = request->one_lane ? request->lane_id : NO_LANE;
    valid = valid && select_lanes(&scope->selection, scope->trace, &choice, scope->error);
    select_free_choice(&choice);
    return valid;
}

void scope_close(Scope *scope)
{
    select_free(&scope->selection);
}

bool scope_types(Scope *scope, TypeKind kind, Ids *types)
{
    const char *name = scope->request.type;
    return (select_types(types, scope->trace, name, kind, scope->error) ||
            (kind == KIND_STATE &&
             phased_select(types, scope->trace, name, scope->work, scope->error))) &&
           derive_tracks(scope->trace, types->at, types->count, scope->work, scope->error);
}

bool scope_stack_types(Scope *scope, Ids *types)
{
    const Trace *trace = scope->trace;
    for (TypeId id = 0; !scope->request.type && id < trace_type_count(trace); id++)
        if (trace_type(trace, id)->stack && trace_type(trace, id)->used)
            *PUSH(*types) = id;
    TypeId sampled = trace_type_from(trace, ORIGIN_SAMPLED_STACKS);
    if (!types->count && !scope->request.type && sampled != NO_TYPE)
        *PUSH(*types) = sampled;
    if (!derive_tracks(trace, types->at, types->count, scope->work, scope->error))
        return false;
    EACH (lane, scope->selection.lanes)
        EACH (type, *types)
            if (trace_track(trace, *lane, *type))
                return true;
    /* Lanes that make no calls show their other states. */
    types->count = 0;
    return scope_types(scope, KIND_STATE, types);
}

TrackList scope_tracks(const Scope *scope, const Ids *types)
{
    const Trace *trace = scope->trace;
    TrackList tracks = {0};
    /* In the order of `types`, since the ids of those made on request depend on what came before.
     */
    uint32_t *places = NEW(uint32_t, trace_type_count(trace));
    for (size_t i = 0; i < types->count; i++)
        places[types->at[i]] = (uint32_t)i + 1;
    EACH (lane, scope->selection.lanes) {
        size_t first = tracks.count;
        EACH (entry, *trace_lane_tracks(trace, *lane)) {
            if (!places[entry->type])
                continue;
            Track **slot = PUSH(tracks);
            for (; slot > tracks.at + first && places[slot[-1]->type] > places[entry->type]; slot--)
                *slot = slot[-1];
            *slot = entry->track;
        }
    }
    free(places);
    return tracks;
}

bool scope_count(const Scope *scope, const char *option, const char *text, uint64_t *value)
{
    return !text || number_unsigned(text_trim(text_of(text)), value) ||
           FAIL(scope->error, ERROR_USAGE, "--%s needs a whole number, not '%.80s'", option, text);
}

bool scope_key(const Scope *scope, const char *keys, size_t *index)
{
    *index = 0;
    if (!scope->request.by)
        return true;
    for (Text rest = text_of(keys); rest.size; ++*index)
        if (text_is(text_word(&rest), scope->request.by->text))
            return true;
    return FAIL(scope->error, ERROR_USAGE, "this view cannot go by '%.80s'; its keys are: %s",
                scope->request.by->text, keys);
}

bool scope_allows_ranks(const Scope *scope, bool by_rank)
{
    return !by_rank || scope->trace->ranks ||
           FAIL(scope->error, ERROR_USAGE, "this trace has no ranks; use --by lane");
}

static bool sift_names(const Scope *scope, const char *source, bool keep, uint8_t *wanted)
{
    if (!source)
        return true;
    Pattern *pattern = pattern_new(text_of(source), scope->error);
    for (Name name = 0;
         pattern && name < trace_name_count(scope->trace) && !work_stopped(scope->work); name++)
        wanted[name] =
            wanted[name] && spelling_matches(trace_text(scope->trace, name), pattern, 0) == keep;
    bool sound =
        pattern && pattern_check(pattern, scope->error) && work_finished(scope->work, scope->error);
    pattern_free(pattern);
    return sound;
}

bool scope_names(const Scope *scope, uint8_t **wanted)
{
    size_t count = trace_name_count(scope->trace);
    *wanted = scope->request.match || scope->request.exclude
                  ? memset(NEW_RAW(uint8_t, count), 1, count)
                  : NULL;
    return sift_names(scope, scope->request.match, true, *wanted) &&
           sift_names(scope, scope->request.exclude, false, *wanted);
}
