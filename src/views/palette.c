#include "views/palette.h"

#include "base/sort.h"
#include "trace/derive.h"
#include "trace/index.h"
#include "views/colour.h"

enum { RANKED = 48 };

/* One type of states, while its names get their colours. */
typedef struct {
    const Trace *trace;
    const Type *type;
    Tally tally;
    double *totals; /* by name */
    Ids names;      /* that have any time */
    Name ranked[RANKED];
    size_t ranked_count;
    ARRAY(Colour) taken;
    bool has_work; /* among the types before it */
} Painting;

static void add_track(Painting *painting, const Track *track)
{
    const Trace *trace = painting->trace;
    Tally *tally = &painting->tally;
    tally_self(tally, track, track_point(track, trace->start, 0),
               track_point(track, trace->end, track->rows.count));
    EACH (entry, tally->names) {
        Name name = *entry ? *entry : painting->type->gap;
        if (name && painting->totals[name] == 0)
            *PUSH(painting->names) = name;
        /* A state may take no time of its own, and still be listed. */
        painting->totals[name] += (double)tally->self[*entry] + 0.5;
    }
    tally_clear(tally);
}

/* What a name without a role means depends on the others of its type. */
static Tone tone_without_role(const Painting *painting)
{
    const Type *type = painting->type;
    if (type->inside_mpi)
        return TONE_PLAIN;
    if (type->origin == ORIGIN_BURSTS || type->origin == ORIGIN_SAMPLED_STACKS ||
        type->origin == ORIGIN_STACK_EVENTS)
        return TONE_WORK;
    bool computes = false, calls = false;
    EACH (name, painting->names) {
        computes |= tone_of_role(painting->trace, *name) == TONE_WORK;
        calls |= trace_role(painting->trace, *name) >= ROLE_MPI;
    }
    return computes                                        ? TONE_WAITING
           : calls || (type->stack && !painting->has_work) ? TONE_WORK
                                                           : TONE_PLAIN;
}

static bool comes_before(const Painting *painting, Name a, Name b)
{
    int order = ORDER(painting->totals[b], painting->totals[a]);
    return (order
                ? order
                : text_compare(trace_text(painting->trace, a), trace_text(painting->trace, b))) < 0;
}

static void rank(Painting *painting, Name name)
{
    size_t place = painting->ranked_count;
    painting->ranked_count += place < RANKED;
    for (; place && comes_before(painting, name, painting->ranked[place - 1]); place--)
        if (place < RANKED)
            painting->ranked[place] = painting->ranked[place - 1];
    if (place < RANKED)
        painting->ranked[place] = name;
}

static bool is_taken(const Painting *painting, Colour colour)
{
    EACH (taken, painting->taken)
        if (colours_are_alike(*taken, colour))
            return true;
    return false;
}

static bool keeps_own_colour(const Painting *painting, Name name)
{
    Colour own = trace_name_info(painting->trace, name)->colour;
    if (!own || !colour_suits(own, tone_of_name(painting->trace, name)) || is_taken(painting, own))
        return false;
    for (size_t i = 0; i < painting->ranked_count; i++) {
        Colour other = trace_name_info(painting->trace, painting->ranked[i])->colour;
        if (painting->ranked[i] != name && other && colours_are_alike(own, other))
            return false;
    }
    return true;
}

/* MPI calls are drawn among a tracer's own states, so those take colours from the other end. */
static Colour free_colour(const Painting *painting, Tone tone, size_t place)
{
    size_t count = tone_colour_count(tone);
    bool backwards = tone == TONE_WAITING && painting->type->origin != ORIGIN_MPI_EVENTS &&
                     trace_type_from(painting->trace, ORIGIN_MPI_EVENTS) != NO_TYPE;
    /* The first plain colour looks like work. */
    for (size_t i = tone == TONE_PLAIN && painting->has_work; i < count; i++) {
        Colour colour = colour_of_tone(tone, backwards ? count - 1 - i : i);
        if (!is_taken(painting, colour))
            return colour;
    }
    /* The first few stay with the names that fill the screen. */
    return colour_of_tone(tone, count / 3 + place % MAX(count - count / 3, 1));
}

/* The commonest is grey, and the next have a tinge. Any beyond the tone's colours are grey too. */
static void give_faint_colours(const Painting *painting)
{
    NameLook *looks = painting->trace->cache->looks.at;
    Name last = NO_NAME;
    for (size_t i = 0; i < tone_colour_count(TONE_NOTHING); i++) {
        Name next = NO_NAME;
        EACH (name, painting->names)
            if (looks[*name].tone == TONE_NOTHING &&
                (!last || comes_before(painting, last, *name)) &&
                (!next || comes_before(painting, *name, next)))
                next = *name;
        if (!next)
            return;
        if (!looks[next].colour)
            looks[next].colour = colour_of_tone(TONE_NOTHING, i);
        last = next;
    }
}

static void give_colours(Painting *painting)
{
    NameLook *looks = painting->trace->cache->looks.at;
    Tone usual = tone_without_role(painting);
    EACH (name, painting->names) {
        Tone tone = tone_of_role(painting->trace, *name);
        if (!looks[*name].tone)
            looks[*name].tone = (uint8_t)(tone == TONE_PLAIN ? usual : tone);
        if (looks[*name].tone != TONE_NOTHING)
            rank(painting, *name);
    }
    give_faint_colours(painting);
    const Name *end = painting->ranked + painting->ranked_count;
    for (const Name *name = painting->ranked; name < end; name++)
        if (looks[*name].colour)
            *PUSH(painting->taken) = looks[*name].colour;
    for (const Name *name = painting->ranked; name < end; name++) {
        if (looks[*name].colour)
            continue;
        Colour colour =
            keeps_own_colour(painting, *name)
                ? trace_name_info(painting->trace, *name)->colour
                : free_colour(painting, (Tone)looks[*name].tone, (size_t)(name - painting->ranked));
        *PUSH(painting->taken) = looks[*name].colour = colour;
    }
    EACH (name, painting->names) {
        painting->totals[*name] = 0;
        painting->has_work |= looks[*name].tone == TONE_WORK;
    }
    painting->names.count = painting->ranked_count = painting->taken.count = 0;
}

/* A name may be in several types, and the first decides. What the timeline opens on comes first. */
static const Origin FIRST_TO_CHOOSE[] = {ORIGIN_BURSTS, ORIGIN_MPI_EVENTS, ORIGIN_ACTIVITY,
                                         ORIGIN_RECORDED};

static int64_t turn_of(const Trace *trace, TypeId id)
{
    const Type *type = trace_type(trace, id);
    int64_t group = 0;
    while (group < (int64_t)COUNT(FIRST_TO_CHOOSE) && FIRST_TO_CHOOSE[group] != type->origin)
        group++;
    return group << 48 | (int64_t)(UINT8_MAX - CLAMP(type->priority, 0, UINT8_MAX)) << 32 | id;
}

typedef ARRAY(Keyed) Turns;

static Turns tracks_in_turn(const Trace *trace, Work *work)
{
    Turns turns = {0};
    for (LaneId lane = 0; lane < trace->lanes.count; lane++)
        EACH (entry, *trace_lane_tracks(trace, lane)) {
            const Type *type = trace_type(trace, entry->type);
            if (type->kind == KIND_STATE && type->origin != ORIGIN_PHASED)
                *PUSH(turns) = (Keyed){turn_of(trace, entry->type), lane};
        }
    if (turns.count)
        sort_keyed_until_stopped(turns.at, turns.count, work);
    return turns;
}

/* A name looks as it does in the nearest earlier run that has it. */
static void take_earlier_looks(const Trace *trace)
{
    NameLook *looks = trace->cache->looks.at;
    for (const Trace *run = trace; (run = run->cache->earlier_run);)
        for (Name name = 1; name < run->cache->looks.count; name++) {
            NameLook look = run->cache->looks.at[name];
            Name own = look.colour && !look.imported ? trace_find_name(trace, trace_text(run, name))
                                                     : NO_NAME;
            if (own && !looks[own].colour)
                looks[own] = look;
        }
}

Name palette_import(const Trace *trace, const Trace *from, Name name)
{
    if (trace == from || !name)
        return name;
    Name own = trace_cache_name(trace, trace_text(from, name), trace_role(from, name));
    Cache *cache = trace->cache;
    while (cache->looks.count <= own)
        *PUSH(cache->looks) = (NameLook){0};
    if (!cache->looks.at[own].tone)
        cache->looks.at[own] =
            (NameLook){colour_of_name(from, name), (uint8_t)tone_of_name(from, name), true};
    return own;
}

static void paint_all(const Trace *trace, Work *work)
{
    take_earlier_looks(trace);
    Painting painting = {.trace = trace, .totals = NEW(double, trace_name_count(trace))};
    tally_prepare(&painting.tally, trace);
    Turns turns = tracks_in_turn(trace, work);
    for (size_t i = 0; i < turns.count && !work_stopped(work); i++) {
        TypeId type = (TypeId)turns.at[i].key;
        painting.type = trace_type(trace, type);
        add_track(&painting, trace_track(trace, (LaneId)turns.at[i].item, type));
        if (i + 1 == turns.count || turns.at[i + 1].key != turns.at[i].key)
            give_colours(&painting);
    }
    tally_free(&painting.tally);
    free(turns.at);
    free(painting.totals);
    free(painting.names.at);
    free(painting.taken.at);
}

void palette_update(const Trace *trace, Work *work)
{
    Cache *cache = trace->cache;
    size_t names = trace_name_count(trace), made = 1;
    for (TypeId id = 0; id < cache->readiness.count; id++)
        made +=
            cache_readiness(cache, id) == TRACKS_MADE && trace_type(trace, id)->kind == KIND_STATE;
    made += cache->earlier_run ? cache->earlier_run->cache->looks_of_types : 0;
    if (cache->looks_of_types == made)
        return;
    free(cache->looks.at);
    cache->looks.at = NEW(NameLook, names);
    cache->looks.count = cache->looks.room = names;
    MemoKey key = {"palette", .number = made};
    size_t size = names * sizeof(NameLook);
    Text kept = memos_find(&cache->memos, key);
    /* Names that were added since, such as a formula's, are of no state, and need no colour. */
    if (!cache->earlier_run && kept.at && kept.size <= size) {
        memcpy(cache->looks.at, kept.at, kept.size);
    } else {
        paint_all(trace, work);
        memos_offer(&cache->memos, key, cache->looks.at, size, work);
    }
    cache->looks_of_types = work_stopped(work) ? 0 : made;
}

void palette_settle(const Trace *trace, Work *work)
{
    for (size_t i = 0; i < COUNT(FIRST_TO_CHOOSE); i++) {
        TypeId type = trace_type_from(trace, FIRST_TO_CHOOSE[i]);
        /* A type that cannot be made has no names to colour. */
        (void)!derive_tracks(trace, &type, type != NO_TYPE, work, &(Error){0});
    }
    palette_update(trace, work);
}
