#include "load/pieces.h"

#include "base/sort.h"

/* A piece fits a core's cache, unless that would make too many: each looks at every bundle. */
enum { MOST_PIECES = 1024, BYTES_PER_ITEM = 64, SAMPLES_PER_PIECE = 16 };
/* So many are still read after a stop, so that there is something to see. */
enum { ITEMS_AFTER_STOP = 1 << 17 };

/* Where a piece begins. */
typedef struct {
    int64_t key, position;
} Start;

typedef ARRAY(Start) Starts;

typedef struct {
    size_t pile, number;
} Task;

typedef struct {
    ARRAY(Item) items;
    ARRAY(Keyed) order;
    ARRAY(Item *) sorted;
} Scratch;

typedef struct {
    Builder *builder;
    WholePile *piles;
    Starts *starts; /* by pile */
    ARRAY(Task) tasks;
    Keyed *schedule;
    Scratch *scratch; /* by worker */
    atomic_size_t after_stop;
    atomic_bool has_skipped;
    PieceVisitor *visit;
    void *context;
} Visit;

size_t pieces_count_items(const Bundles *bundles)
{
    size_t count = 0;
    EACH (bundle, *bundles)
        count += bundle->count;
    return count;
}

void pieces_hold(const Bundles *bundles)
{
    EACH (bundle, *bundles)
        bundle->slab->readers++;
}

/* Its memory goes to the tracks, if `pool` is theirs. */
static void release(Slab *slab, Pool *pool)
{
    if (--slab->readers)
        return;
    if (pool && slab->size == POOL_ADOPTED_BYTES)
        pool_adopt(pool, slab->memory);
    else
        free(slab->memory);
    slab->memory = NULL;
}

void pieces_release(const Bundles *bundles)
{
    EACH (bundle, *bundles)
        release(bundle->slab, NULL);
}

/* Takes the key of every so manieth item, with the position of its bundle. */
static void choose_starts(const Bundles *bundles, size_t piece_items, Starts *starts)
{
    size_t step = MAX(piece_items / SAMPLES_PER_PIECE, 1), row = 0;
    ARRAY(Keyed) samples = {0};
    EACH (bundle, *bundles) {
        for (; row < bundle->count; row += step)
            *PUSH(samples) =
                (Keyed){bundle_key(bundle, row), (uint64_t)bundle->bases[ITEM_POSITION]};
        row -= bundle->count;
    }
    sort_keyed(samples.at, samples.count);
    for (size_t i = piece_items / step; i < samples.count; i += piece_items / step)
        if (samples.at[i].key > MAX(LAST(*starts).key, samples.at[0].key)) {
            Start start = {samples.at[i].key,
                           MAX((int64_t)samples.at[i].item, LAST(*starts).position)};
            *PUSH(*starts) = start;
        }
    free(samples.at);
}

static size_t piece_of(const Starts *starts, int64_t key)
{
    size_t found = 0;
    for (size_t left = starts->count; left > 1; left -= left / 2)
        found += starts->at[found + left / 2].key <= key ? left / 2 : 0;
    return found;
}

static void plan_pile(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Visit *visit = context;
    WholePile *pile = &visit->piles[item];
    Starts *starts = &visit->starts[item];
    size_t count = pieces_count_items(&pile->bundles);
    size_t piece_items =
        MAX(visit->builder->limits.block_bytes / BYTES_PER_ITEM, count / MOST_PIECES) + 1;
    *PUSH(*starts) = (Start){INT64_MIN, INT64_MAX};
    EACH (bundle, pile->bundles)
        starts->at->position = MIN(starts->at->position, bundle->bases[ITEM_POSITION]);
    if (count > piece_items)
        choose_starts(&pile->bundles, piece_items, starts);
    pile->pieces = starts->count;
    EACH (bundle, pile->bundles)
        bundle->slab->readers +=
            piece_of(starts, bundle->last_key) - piece_of(starts, bundle->bases[ITEM_KEY]);
}

/* Pieces go in the order of the input, so that slabs are freed as fast as the result grows. */
static void schedule(Visit *visit, size_t piles)
{
    for (size_t pile = 0; pile < piles; pile++)
        for (size_t number = 0; number < visit->starts[pile].count; number++)
            *PUSH(visit->tasks) = (Task){pile, number};
    visit->schedule = NEW_RAW(Keyed, visit->tasks.count);
    for (size_t i = 0; i < visit->tasks.count; i++) {
        Task task = visit->tasks.at[i];
        visit->schedule[i] = (Keyed){visit->starts[task.pile].at[task.number].position, i};
    }
    sort_keyed(visit->schedule, visit->tasks.count);
}

static int by_position(const void *a, const void *b)
{
    return ORDER((*(Item *const *)a)->values[ITEM_POSITION],
                 (*(Item *const *)b)->values[ITEM_POSITION]);
}

static int by_second(const void *a, const void *b)
{
    int order =
        ORDER((*(Item *const *)a)->values[ITEM_SECOND], (*(Item *const *)b)->values[ITEM_SECOND]);
    return order ? order : by_position(a, b);
}

static int by_length(const void *a, const void *b)
{
    int order =
        ORDER((*(Item *const *)b)->values[ITEM_SECOND], (*(Item *const *)a)->values[ITEM_SECOND]);
    return order ? order : by_position(a, b);
}

/* Nearly all ties are of two or three, for which qsort takes long to begin. */
static inline void sort_ties(Item **items, size_t count, int (*compare)(const void *, const void *))
{
    enum { FEW = 8 };
    if (count > FEW) {
        qsort((void *)items, count, sizeof *items, compare);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        Item *moving = items[i];
        size_t to = i;
        for (; to && compare((const void *)&items[to - 1], (const void *)&moving) > 0; to--)
            items[to] = items[to - 1];
        items[to] = moving;
    }
}

static void order_ties(Item **items, size_t count, Ties ties)
{
    if (ties == TIES_BY_SECOND) {
        sort_ties(items, count, by_second);
        return;
    }
    sort_ties(items, count, by_position);
    for (; count && !(*items)->values[ITEM_SECOND]; count--)
        items++;
    if (ties == TIES_LONGER_FIRST)
        sort_ties(items, count, by_length);
}

static void sort_items(Scratch *scratch, Ties ties)
{
    size_t count = scratch->items.count;
    RESERVE(scratch->order, count);
    RESERVE(scratch->sorted, count);
    Keyed *order = scratch->order.at;
    for (size_t i = 0; i < count; i++)
        order[i] = (Keyed){scratch->items.at[i].values[ITEM_KEY], i};
    sort_keyed(order, count);
    for (size_t from = 0, to; from < count; from = to) {
        for (to = from; to < count && order[to].key == order[from].key; to++)
            scratch->sorted.at[to] = &scratch->items.at[order[to].item];
        if (to - from > 1)
            order_ties(scratch->sorted.at + from, to - from, ties);
    }
}

static bool overlaps(const Bundle *bundle, int64_t first_key, const Piece *piece)
{
    return bundle->last_key >= first_key &&
           (piece->is_last || bundle->bases[ITEM_KEY] < piece->next_key);
}

static void gather(const WholePile *pile, int64_t first_key, const Piece *piece, Scratch *scratch)
{
    EACH (bundle, pile->bundles) {
        if (!overlaps(bundle, first_key, piece))
            continue;
        size_t from = bundle_find(bundle, first_key),
               to = piece->is_last ? bundle->count : bundle_find(bundle, piece->next_key);
        RESERVE(scratch->items, to - from);
        bundle_unpack(bundle, from, to, scratch->items.at + scratch->items.count);
        scratch->items.count += to - from;
    }
}

static void visit_piece(void *context, size_t item, size_t worker)
{
    Visit *visit = context;
    Work *work = visit->builder->work;
    Task task = visit->tasks.at[visit->schedule[item].item];
    const WholePile *pile = &visit->piles[task.pile];
    const Start *start = &visit->starts[task.pile].at[task.number];
    Scratch *scratch = &visit->scratch[worker];
    Piece piece = {task.pile, task.number, task.number + 1 == pile->pieces, .worker = worker};
    piece.next_key = piece.is_last ? INT64_MAX : start[1].key;
    if (visit->after_stop >= ITEMS_AFTER_STOP || visit->builder->failed) {
        visit->has_skipped = true;
        visit->visit(visit->context, &piece);
        return;
    }
    scratch->items.count = 0;
    gather(pile, start->key, &piece, scratch);
    sort_items(scratch, pile->ties);
    piece.items = scratch->sorted.at;
    piece.count = scratch->items.count;
    visit->after_stop += work_stopped(work) ? piece.count : 0;
    work->done += piece.count;
    const Piece planned = piece;
    visit->visit(visit->context, &piece);
    EACH (bundle, pile->bundles)
        if (overlaps(bundle, start->key, &planned))
            release(bundle->slab, &visit->builder->trace->pool);
}

void pieces_visit(Builder *builder, WholePile *piles, size_t count, PieceVisitor *visitor,
                  void *context)
{
    Work *work = builder->work;
    Visit visit = {builder,
                   piles,
                   NEW(Starts, count),
                   .scratch = NEW(Scratch, work->jobs),
                   .visit = visitor,
                   .context = context};
    work_all(work, count, plan_pile, &visit);
    schedule(&visit, count);
    work_all(work, visit.tasks.count, visit_piece, &visit);
    if (visit.has_skipped && !builder->failed) {
        builder_note_stop(builder);
        builder->trace->coverage.ragged = true;
    }
    for (Scratch *scratch = visit.scratch; scratch < visit.scratch + work->jobs; scratch++) {
        free(scratch->items.at);
        free(scratch->order.at);
        free((void *)scratch->sorted.at);
    }
    for (size_t pile = 0; pile < count; pile++)
        free(visit.starts[pile].at);
    free(visit.starts);
    free(visit.scratch);
    free(visit.schedule);
    free(visit.tasks.at);
}
