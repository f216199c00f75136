#include "query/select.h"

#include "base/sort.h"
#include "trace/derive.h"
#include "trace/frames.h"

static bool parse_range(Text text, RankRange *range)
{
    *range = (RankRange){.step = 1, .excluded = text_take(&text, "^")};
    if (!number_take_unsigned(&text, &range->first))
        return false;
    range->last = range->first;
    if (text_take(&text, "-") && !number_take_unsigned(&text, &range->last))
        range->last = INT32_MAX;
    if (text_take(&text, ":") && !number_take_unsigned(&text, &range->step))
        return false;
    return !text.size && range->step && range->first <= range->last;
}

bool select_parse_lanes(LaneChoice *choice, const char *ranks, const char *lanes, Error *error)
{
    *choice = (LaneChoice){.only_excludes = true};
    for (Text rest = text_of(ranks); ranks && (rest.size || !choice->ranges.count);) {
        Text item = text_trim(text_cut(&rest, ','));
        if (!parse_range(item, PUSH(choice->ranges)))
            return FAIL(
                error, ERROR_USAGE,
                "'%.*s' is not a rank or a range of ranks; write for example 0-3,8,^2 or 0-63:8",
                SHOWN(item));
        choice->only_excludes &= LAST(choice->ranges).excluded;
    }
    choice->pattern = lanes ? pattern_new(text_of(lanes), error) : NULL;
    return !lanes || choice->pattern;
}

bool select_wants(void *choice, int32_t rank, Text name)
{
    const LaneChoice *lanes = choice;
    bool wanted = lanes->only_excludes;
    EACH (range, lanes->ranges) {
        uint64_t number = (uint64_t)rank;
        if (rank == NO_RANK || number < range->first || number > range->last ||
            (number - range->first) % range->step)
            continue;
        if (range->excluded)
            return false;
        wanted = true;
    }
    return wanted && (!lanes->pattern || pattern_match(lanes->pattern, name, 0));
}

void select_free_choice(LaneChoice *choice)
{
    free(choice->ranges.at);
    pattern_free(choice->pattern);
    *choice = (LaneChoice){0};
}

/* A whole number without a unit is in nanoseconds, as in the tables. */
static bool parse_instant(Text text, Quantity *instant)
{
    if (!units_take(&text, instant) || text.size || instant->dimension == DIMENSION_SIZE)
        return false;
    return instant->dimension || decimal_shortest(instant->value).decimals <= 0;
}

static Text unit_of(Text text)
{
    Decimal ignored;
    return number_take_decimal(&text, &ignored) ? text : TEXT("");
}

bool select_parse_time(Keep *keep, const char *time, Error *error)
{
    if (!time)
        return true;
    const char *dots = strstr(time, "..");
    Text to = text_trim(text_of(dots ? dots + 2 : NULL));
    Buffer from = {0};
    buffer_add(&from, text_trim(text_between(time, dots ? dots : time)));
    if (from.count && !unit_of(buffer_text(&from)).size)
        buffer_add(&from, unit_of(to));
    keep->has_from = from.count;
    keep->has_to = to.size;
    bool valid = dots && (!from.count || parse_instant(buffer_text(&from), &keep->from)) &&
                 (!to.size || parse_instant(to, &keep->to));
    buffer_free(&from);
    if (!valid)
        return FAIL(
            error, ERROR_USAGE,
            "'%.80s' is not a time window; write for example 1.5s..2s, ..300ms or 10%%..20%%",
            time);
    bool comparable =
        (keep->from.dimension == DIMENSION_PERCENT) == (keep->to.dimension == DIMENSION_PERCENT);
    if (keep->has_from && keep->has_to && comparable &&
        decimal_real(keep->from.value) > decimal_real(keep->to.value))
        return FAIL(error, ERROR_USAGE, "the window '%.80s' ends before it begins", time);
    return true;
}

static bool select_lanes(Selection *selection, const Trace *trace, LaneChoice *choice, Error *error)
{
    if (choice->ranges.count && !trace->ranks)
        return FAIL(error, ERROR_USAGE,
                    "this trace has no ranks; choose lanes by name with --lane");
    selection->has = NEW(uint8_t, trace->lanes.count);
    bool chooses = choice->ranges.count || choice->pattern;
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        if (lane->absent ||
            (chooses ? !select_wants(choice, lane->rank, trace_text(trace, lane->name))
                     : lane->dropped))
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

bool select_from(Selection *selection, const Trace *trace, const char *ranks, const char *lanes,
                 const char *time, Error *error)
{
    *selection = (Selection){0};
    LaneChoice choice;
    Keep times = {0};
    bool valid = select_parse_lanes(&choice, ranks, lanes, error) &&
                 select_parse_time(&times, time, error) &&
                 select_lanes(selection, trace, &choice, error);
    select_free_choice(&choice);
    Time from = times.has_from ? trace_time(trace, times.from) : trace->start;
    Time to = times.has_to ? trace_time(trace, times.to) : trace->end;
    if (trace->trimmed && trace->kept.from <= trace->coverage.window.to) {
        from = MAX(from, trace->kept.from);
        to = MIN(to, trace->kept.to);
    }
    selection->window = trace_clip(trace, from, to);
    return valid;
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
                !trace_type(trace, id)->aside)
                *PUSH(*types) = id;
        return true;
    }
    return add_called(types, trace, name, kind) ||
           (kind == KIND_EVENT && add_sources(types, trace, name)) ||
           ((kind == KIND_STATE || kind == KIND_COUNTER) &&
            add_derived(types, trace, name, kind)) ||
           fail_on_type(trace, name, kind, error);
}

static int by_number(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

void select_spell_ranks(Buffer *buffer, Ids *ranks)
{
    SORT(*ranks, by_number);
    for (size_t first = 0, last; first < ranks->count; first = last + 1) {
        for (last = first; last + 1 < ranks->count && ranks->at[last + 1] <= ranks->at[last] + 1;)
            last++;
        buffer_format(buffer, "%s%u", first ? "," : "", ranks->at[first]);
        if (ranks->at[last] > ranks->at[first])
            buffer_format(buffer, "-%u", ranks->at[last]);
    }
}
