#include "analysis/markers.h"

#include "base/sort.h"
#include "trace/symbol.h"

enum {
    MOST_MARKERS = 24,
    NEGLIGIBLE_GAP = 10, /* so many times shorter than the mean, it is not computing */
    FAIR_PART = 10,      /* of all computing must come before a marker that is known by it */
    LIKE_SPAN = 4,       /* spans that differ by less than this part are of the same loop */
};

#define NO_KEY UINT32_MAX

typedef struct {
    MarkerKind kind;
    uint32_t key, count, first, last;
    Time span, computing; /* from the first to the last; just before them all */
    size_t peers;         /* how many recur equally often */
} Recurrence;

typedef ARRAY(Recurrence) Recurrences;

typedef struct {
    const CallSequence *sequence;
    Time least_gap;
    uint32_t *triples; /* by step */
    size_t keys[MARKER_KINDS];
} Search;

static inline uint32_t key_at(const Search *search, MarkerKind kind, size_t step)
{
    const Step *at = &search->sequence->steps.at[step];
    if (kind == MARKER_AFTER_COMPUTING)
        return sequence_gap(search->sequence, step) > search->least_gap ? at->symbol : NO_KEY;
    return kind == MARKER_ALONE       ? at->symbol
           : kind == MARKER_AFTER_ONE ? at->pair
                                      : search->triples[step];
}

static void number_triples(Search *search, Work *work)
{
    const CallSequence *sequence = search->sequence;
    Dict numbers = {0};
    /* Most pairs are always followed by the same, which saves the look-up. */
    struct {
        uint32_t pair, triple;
    } *next = memset(NEW_RAW(uint64_t, sequence->pairs), 0xff, sequence->pairs * sizeof *next);
    for (size_t i = 0; i < sequence->steps.count && work_step(work, i); i++) {
        uint32_t pairs[] = {sequence->steps.at[i - !!i].pair, sequence->steps.at[i].pair};
        if (next[pairs[0]].pair != pairs[1]) {
            uint64_t *number = dict_put(&numbers, 0, KEY(pairs));
            *number = *number ? *number : numbers.count;
            next[pairs[0]].pair = pairs[1];
            next[pairs[0]].triple = (uint32_t)*number - 1;
        }
        search->triples[i] = next[pairs[0]].triple;
    }
    search->keys[MARKER_AFTER_TWO] = numbers.count;
    dict_free(&numbers);
    free(next);
}

static void add_recurrences(Recurrences *found, const Search *search, MarkerKind kind,
                            Time least_span)
{
    const CallSequence *sequence = search->sequence;
    Recurrence *all = NEW(Recurrence, search->keys[kind]);
    for (uint32_t step = 0; step < sequence->steps.count; step++) {
        uint32_t key = key_at(search, kind, step);
        if (key == NO_KEY)
            continue;
        if (!all[key].count++)
            all[key] = (Recurrence){kind, key, 1, step};
        all[key].last = step;
        all[key].computing += sequence_gap(sequence, step);
    }
    for (Recurrence *one = all; one < all + search->keys[kind]; one++) {
        one->span = sequence->steps.at[one->last].end - sequence->steps.at[one->first].start;
        /* What marks only the seams between turns occurs once less. */
        if (one->count >= LEAST_TURNS - (kind != MARKER_ALONE) && one->span >= least_span &&
            (kind != MARKER_AFTER_COMPUTING ||
             one->computing > sequence_computing(sequence, one->first, one->last) / FAIR_PART))
            *PUSH(*found) = *one;
    }
    free(all);
}

static int by_count_and_span(const void *a, const void *b)
{
    const Recurrence *left = a, *right = b;
    int order = ORDER(left->count, right->count);
    order = order ? order : ORDER(left->span, right->span);
    order = order ? order : ORDER(left->kind, right->kind);
    return order ? order : ORDER(left->key, right->key);
}

static int by_peers(const void *a, const void *b)
{
    const Recurrence *left = a, *right = b;
    return left->peers != right->peers ? ORDER(right->peers, left->peers)
                                       : ORDER(left->count, right->count);
}

/* What a person would name: the outermost function, else a collective. */
static bool is_plainer(const CallSequence *sequence, const Recurrence *a, const Recurrence *b)
{
    const Symbol *left = sequence_symbol(sequence, a->first),
                 *right = sequence_symbol(sequence, b->first);
    int order = ORDER(a->kind, b->kind);
    order = order ? order : ORDER(right->kind == SYMBOL_ENTRY, left->kind == SYMBOL_ENTRY);
    order = order ? order : ORDER(left->depth, right->depth);
    order = order ? order
                  : ORDER(sequence_role(sequence, right) >= ROLE_ALL_TO_ALL,
                          sequence_role(sequence, left) >= ROLE_ALL_TO_ALL);
    return (order ? order : ORDER(a->first, b->first)) < 0;
}

/* Some of the peers recur as often only by chance. Those of the loop have much the same span. */
static Recurrence best_of(const CallSequence *sequence, const Recurrence *peers, size_t count)
{
    Recurrence best = peers[count / 2];
    Time usual = best.span;
    for (const Recurrence *peer = peers; peer < peers + count; peer++)
        if (llabs(peer->span - usual) <= usual / LIKE_SPAN && is_plainer(sequence, peer, &best))
            best = *peer;
    best.peers = count;
    return best;
}

static void keep_one_for_each_count(Recurrences *found, const CallSequence *sequence)
{
    SORT(*found, by_count_and_span);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < found->count; first = end) {
        while (end < found->count && found->at[end].count == found->at[first].count)
            end++;
        found->at[kept++] = best_of(sequence, found->at + first, end - first);
    }
    found->count = kept;
    SORT(*found, by_peers);
    found->count = MIN(kept, MOST_MARKERS);
}

Markers markers_find(const CallSequence *sequence, Time least_span, Work *work)
{
    size_t steps = sequence->steps.count;
    Search search = {sequence,
                     sequence_computing(sequence, 0, steps) / (Time)(steps + 1) / NEGLIGIBLE_GAP,
                     NEW(uint32_t, steps),
                     {sequence->symbols.count, sequence->symbols.count, sequence->pairs}};
    number_triples(&search, work);
    Recurrences found = {0};
    for (MarkerKind kind = 0; kind < MARKER_KINDS && !work_stopped(work); kind++)
        add_recurrences(&found, &search, kind, least_span);
    keep_one_for_each_count(&found, sequence);
    Markers markers = {0};
    for (size_t i = 0; i < found.count && !work_stopped(work); i++) {
        Recurrence one = found.at[i];
        Marker marker = {one.kind};
        RESERVE(marker.steps, one.count);
        for (uint32_t step = one.first; step <= one.last; step++)
            if (key_at(&search, one.kind, step) == one.key)
                *PUSH(marker.steps) = step;
        *PUSH(markers) = marker;
    }
    free(found.at);
    free(search.triples);
    return markers;
}

static void add_symbol(Buffer *text, const CallSequence *sequence, size_t step)
{
    const Trace *trace = sequence->trace;
    const Symbol *symbol = sequence_symbol(sequence, step);
    buffer_string(text, symbol->kind == SYMBOL_EXIT ? "the end of " : "");
    Arena arena = {0};
    buffer_add(text, symbol_shown(trace, symbol->name, &arena));
    arena_free(&arena);
    if (!symbol->site)
        return;
    Site site = trace->sites.at[symbol->site];
    buffer_format(text, " at %s", trace_text(trace, site.file).at);
    if (site.line)
        buffer_format(text, ":%u", site.line);
}

void marker_describe(const Marker *marker, const CallSequence *sequence, Buffer *text)
{
    size_t step = LAST(marker->steps);
    add_symbol(text, sequence, step);
    if (marker->kind == MARKER_AFTER_COMPUTING)
        buffer_string(text, " after computing");
    size_t before = marker->kind >= MARKER_AFTER_ONE ? marker_context(marker->kind) : 0;
    for (size_t back = MIN(before, step); back; back--) {
        buffer_string(text, back == before ? " after " : " and ");
        add_symbol(text, sequence, step - back);
    }
}
