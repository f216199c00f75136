#include "query/select.h"

#include "trace/derive.h"
#include "trace/frames.h"

bool select_choose_lanes(LaneChoice *choice, const RankList *ranks, const char *pattern,
                         Error *error)
{
    *choice = (LaneChoice){.ranks = ranks,
                           .pattern = pattern ? pattern_new(text_of(pattern), error) : NULL,
                           .only = NO_LANE};
    return !pattern || choice->pattern;
}

void select_free_choice(LaneChoice *choice)
{
    pattern_free(choice->pattern);
    choice->pattern = NULL;
}

static bool wants(void *context, int32_t rank, Text name)
{
    const LaneChoice *choice = context;
    return ranks_have(choice->ranks, rank) &&
           (!choice->pattern || pattern_match(choice->pattern, name, 0));
}

static bool wants_rank(void *context, int32_t rank)
{
    const LaneChoice *choice = context;
    return ranks_have(choice->ranks, rank);
}

Keep select_keep(LaneChoice *choice, const Period *time)
{
    return (Keep){.wants = choice->ranks || choice->pattern ? wants : NULL,
                  .wants_rank = wants_rank,
                  .context = choice,
                  .has_from = time->has_from,
                  .has_to = time->has_to,
                  .from = time->from,
                  .to = time->to};
}

static bool is_chosen(LaneChoice *choice, const Trace *trace, LaneId id)
{
    const Lane *lane = &trace->lanes.at[id];
    if (!choice->ranks && !choice->pattern && choice->only == NO_LANE)
        return !lane->dropped;
    return (choice->only == NO_LANE || choice->only == id) &&
           wants(choice, lane->rank, trace_text(trace, lane->name));
}

bool select_lanes(Selection *selection, const Trace *trace, LaneChoice *choice, Error *error)
{
    if (choice->ranks && !trace->ranks)
        return FAIL(error, ERROR_USAGE,
                    "this trace has no ranks; choose lanes by name with --lane");
    selection->has = NEW(uint8_t, trace->lanes.count);
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        if (lane->absent || !is_chosen(choice, trace, *id))
            continue;
        if (lane->dropped)
            return FAIL(error, ERROR_UNAVAILABLE, "'%.*s' was not kept by --only",
                        SHOWN(trace_text(trace, lane->name)));
        *PUSH(selection->lanes) = *id;
        selection->has[*id] = true;
    }
    selection->all_lanes = selection->lanes.count == trace->order.count;
    return pattern_check(choice->pattern, error);
}

Window select_window(const Trace *trace, const Period *time)
{
    Window window = period_window(time, trace, (Window){.from = trace->start, .to = trace->end});
    if (trace->trimmed && trace->kept.from <= trace->coverage.window.to) {
        window.from = MAX(window.from, trace->kept.from);
        window.to = MIN(window.to, trace->kept.to);
    }
    return trace_clip(trace, window.from, window.to);
}

void select_free(Selection *selection)
{
    free(selection->lanes.at);
    free(selection->has);
    *selection = (Selection){0};
}

static bool is_called(const Trace *trace, const Type *type, const char *name, bool loosely)
{
    int64_t number;
    Text text = trace_text(trace, type->name);
    if (!loosely)
        return type->name && text_is(text, name);
    return (type->name && text_is_folded(text, name)) ||
           (type->alias && text_is(trace_text(trace, type->alias), name)) ||
           (type->number >= 0 && number_signed(text_of(name), &number) && number == type->number);
}

static bool add_called(Ids *types, const Trace *trace, const char *name, TypeKind kind)
{
    size_t before = types->count;
    for (int loosely = 0; loosely < 2 && types->count == before; loosely++)
        for (TypeId id = 0; id < trace_type_count(trace); id++)
            if (trace_type(trace, id)->kind == kind && !trace_type(trace, id)->on_request &&
                is_called(trace, trace_type(trace, id), name, loosely))
                *PUSH(*types) = id;
    return types->count > before;
}

/* The event types that states or counters of that name are made from. */
static bool add_sources(Ids *types, const Trace *trace, const char *name)
{
    Ids made = {0};
    if (!add_called(&made, trace, name, KIND_STATE))
        add_called(&made, trace, name, KIND_COUNTER);
    EACH (id, made) {
        const Type *type = trace_type(trace, *id);
        for (TypeId event = 0;
             type->origin >= ORIGIN_EVENTS && type->origin <= ORIGIN_STACK_EVENTS &&
             event < trace_type_count(trace);
             event++)
            if (trace_type(trace, event)->kind == KIND_EVENT && frames_feed(trace, event, type))
                *PUSH(*types) = event;
    }
    free(made.at);
    return types->count;
}

static bool add_derived(Ids *types, const Trace *trace, const char *name, TypeKind kind)
{
    Ids sources = {0};
    add_called(&sources, trace, name, KIND_EVENT);
    EACH (source, sources) {
        if (kind == KIND_COUNTER && trace_type(trace, *source)->meaning == MEANING_TEXT)
            continue;
        TypeId made = derive_type(trace, *source, kind);
        *PUSH(*types) = made;
    }
    free(sources.at);
    return types->count;
}

static bool fail_on_type(const Trace *trace, const char *name, TypeKind kind, Error *error)
{
    static const char *const KINDS[] = {"state or event", "event", "counter", "message"};
    Nearest nearest = {.typed = text_of(name)};
    EACH (type, trace->types)
        if (type->name && type->used &&
            (type->kind == kind || (kind == KIND_STATE && type->kind == KIND_EVENT)))
            nearest_offer(&nearest, trace_text(trace, type->name));
    if (!nearest.best.at)
        return FAIL(error, ERROR_USAGE, "this trace has no %s types, so none called '%.80s'",
                    KINDS[kind], name);
    return FAIL(error, ERROR_USAGE,
                "no %s type is called '%.80s'; did you mean '%.*s'? The types view lists them all",
                KINDS[kind], name, SHOWN(nearest.best));
}

bool select_types(Ids *types, const Trace *trace, const char *name, TypeKind kind, Error *error)
{
    if (!name) {
        for (TypeId id = 0; id < trace_type_count(trace); id++)
            if (trace_type(trace, id)->kind == kind && trace_type(trace, id)->used &&
                !trace_type(trace, id)->only_by_name)
                *PUSH(*types) = id;
        return true;
    }
    return add_called(types, trace, name, kind) ||
           (kind == KIND_EVENT && add_sources(types, trace, name)) ||
           ((kind == KIND_STATE || kind == KIND_COUNTER) &&
            add_derived(types, trace, name, kind)) ||
           fail_on_type(trace, name, kind, error);
}
