#include "parsers/chrome/pairs.h"

/* So far down, an e looks for a b of its own name. */
enum { MOST_SEARCHED = 32 };

typedef ARRAY(const Item *) Stack;

/* The marks of a piece whose partners may be in other pieces. They have their own bytes. */
typedef ARRAY(Item) Leftovers;

typedef struct {
    Stack stack;
    Arena bytes; /* of leftovers */
    Problems problems;
    char apart[THREADS_APART];
} Pairer;

typedef struct {
    Reader *reader;
    const Gathered *halves;
    Harvest **harvests;
    Pairer *pairers;
    pthread_mutex_t lock;
    ARRAY(Leftovers) * leftovers; /* by pile and piece */
} Pairing;

/* One worker at one pile. */
typedef struct {
    const Pairing *pairing;
    Pairer *pairer;
    Harvest *harvest;
    PileKey key;
} Job;

static inline Half half_of(const Item *item)
{
    return (Half)(item->values[ITEM_LINK] % HALF_KINDS);
}

static inline uint32_t link_of(const Item *item)
{
    return (uint32_t)(item->values[ITEM_LINK] / HALF_KINDS);
}

static inline Time time_of(const Job *job, const Item *item)
{
    return item->values[job->key.kind == PILE_MARKS ? ITEM_KEY : ITEM_SECOND];
}

/* Without an end, it is open until the trace ends. */
static inline void add_state(const Job *job, const Item *begin, const Item *end)
{
    const Reader *reader = job->pairing->reader;
    Pile *pile =
        job->key.kind == PILE_MARKS
            ? harvest_pile(job->harvest, PILE_STATES, job->key.thread, link_of(begin))
            : harvest_pile(job->harvest, PILE_ASYNC_STATES, link_of(begin), job->key.category);
    size_t from = pile->bytes.count;
    buffer_add(&pile->bytes, item_bytes(begin));
    buffer_add(&pile->bytes, end ? item_bytes(end) : TEXT(""));
    Time start = time_of(job, begin),
         until = end ? time_of(job, end)
                     : reader->builder->reach - reader->files.at[job->harvest->file].shift;
    pile_add(pile,
             (Item){{start, until - start, begin->values[ITEM_POSITION], begin->values[ITEM_NAME],
                     end ? STATUS_CLOSED : STATUS_OPEN}},
             from);
}

static void report_stray(const Job *job, const Item *end)
{
    problems_add(
        &job->pairer->problems, PROBLEM_EMPTY_POP,
        reader_place(job->pairing->reader, end->values[ITEM_POSITION], end->values[ITEM_DETAIL]),
        "an end with no state to close; ignored");
}

static void leave_open(const Job *job)
{
    EACH (begin, job->pairer->stack)
        add_state(job, *begin, NULL);
    job->pairer->stack.count = 0;
}

/* Returns false for an E that has nothing to close. */
static inline bool take_mark(const Job *job, const Item *mark)
{
    Stack *stack = &job->pairer->stack;
    if (half_of(mark) == HALF_BEGIN)
        *PUSH(*stack) = mark;
    else if (stack->count)
        add_state(job, stack->at[--stack->count], mark);
    else
        return false;
    return true;
}

static void keep_for_later(const Job *job, const Item *mark, Leftovers *leftovers)
{
    Text bytes = item_bytes(mark);
    *PUSH(*leftovers) = *mark;
    LAST(*leftovers).values[ITEM_OFFSET] =
        (int64_t)(uintptr_t)(bytes.size ? text_keep(&job->pairer->bytes, bytes).at : "");
}

static Leftovers pair_marks(const Job *job, const Piece *piece)
{
    Leftovers leftovers = {0};
    for (size_t i = 0; i < piece->count; i++)
        if (!take_mark(job, piece->items[i]))
            keep_for_later(job, piece->items[i], &leftovers);
    EACH (begin, job->pairer->stack)
        keep_for_later(job, *begin, &leftovers);
    job->pairer->stack.count = 0;
    return leftovers;
}

/* Moves the b of that name to the top, if there is one. */
static void raise_namesake(Stack *stack, int64_t name)
{
    for (size_t depth = 1; depth <= MIN(stack->count, MOST_SEARCHED); depth++) {
        const Item **at = &stack->at[stack->count - depth], *found = *at;
        if (found->values[ITEM_NAME] != name)
            continue;
        memmove((void *)at, (const void *)(at + 1), (depth - 1) * sizeof *at);
        LAST(*stack) = found;
        return;
    }
}

static void pair_async(const Job *job, Item *const *marks, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (half_of(marks[i]) == HALF_END)
            raise_namesake(&job->pairer->stack, marks[i]->values[ITEM_NAME]);
        if (!take_mark(job, marks[i]))
            report_stray(job, marks[i]);
    }
    leave_open(job);
}

static inline void add_link(const Job *job, const Item *from, const Item *to)
{
    Pile *pile = harvest_pile(job->harvest, PILE_LINKS, link_of(from), job->key.category);
    size_t first = pile->bytes.count;
    buffer_add(&pile->bytes, item_bytes(from->values[ITEM_SIZE] ? from : to));
    Time start = from->values[ITEM_SECOND];
    pile_add(pile,
             (Item){{start, to->values[ITEM_SECOND] - start, to->values[ITEM_POSITION],
                     from->values[ITEM_NAME], link_of(to)}},
             first);
    atomic_bool *is_used = &job->pairing->reader->threads.at[link_of(to)].is_used;
    if (!atomic_load_explicit(is_used, memory_order_relaxed))
        *is_used = true;
}

/* One start may have many ends, as the launch of a graph has. A GPU's clock may put an end first.
 */
static inline void pair_flow(const Job *job, Item *const *marks, size_t count)
{
    const Item *from = NULL;
    for (size_t i = count; i--;)
        from = half_of(marks[i]) == HALF_BEGIN ? marks[i] : from;
    for (size_t i = 0; from && i < count; i++) {
        if (half_of(marks[i]) != HALF_BEGIN)
            add_link(job, from, marks[i]);
        from = half_of(marks[i]) == HALF_END ? from : marks[i];
    }
}

static Job job_at(const Pairing *pairing, size_t pile, size_t worker)
{
    Job job = {pairing, &pairing->pairers[worker], pairing->harvests[worker],
               pairing->halves->keys.at[pile]};
    job.harvest->file = (size_t)pairing->reader->threads.at[job.key.thread].key.file;
    return job;
}

static void pair_piece(void *context, Piece *piece)
{
    Pairing *pairing = context;
    Job job = job_at(pairing, piece->pile, piece->worker);
    if (job.key.kind == PILE_MARKS) {
        Leftovers leftovers = pair_marks(&job, piece);
        pthread_mutex_lock(&pairing->lock);
        while (pairing->leftovers[piece->pile].count <= piece->number)
            *PUSH(pairing->leftovers[piece->pile]) = (Leftovers){0};
        pairing->leftovers[piece->pile].at[piece->number] = leftovers;
        pthread_mutex_unlock(&pairing->lock);
    }
    for (size_t from = 0, to; job.key.kind != PILE_MARKS && from < piece->count; from = to) {
        for (to = from + 1; to < piece->count && piece->items[to]->values[ITEM_KEY] ==
                                                     piece->items[from]->values[ITEM_KEY];)
            to++;
        (job.key.kind == PILE_FLOW_MARKS ? pair_flow : pair_async)(&job, piece->items + from,
                                                                   to - from);
    }
    harvest_commit(job.harvest);
}

static void pair_leftovers(void *context, size_t pile, size_t worker)
{
    const Pairing *pairing = context;
    Job job = job_at(pairing, pile, worker);
    EACH (leftovers, pairing->leftovers[pile])
        EACH (mark, *leftovers)
            if (!take_mark(&job, mark))
                report_stray(&job, mark);
    leave_open(&job);
    harvest_commit(job.harvest);
    EACH (leftovers, pairing->leftovers[pile])
        free(leftovers->at);
    free(pairing->leftovers[pile].at);
}

void pairs_join(Reader *reader, Gathered *halves, Harvest **harvests)
{
    Work *work = reader->builder->work;
    Pairing pairing = {reader, halves, harvests, NEW(Pairer, work->jobs),
                       PTHREAD_MUTEX_INITIALIZER};
    pairing.leftovers = memory_zeroed(halves->piles.count, sizeof *pairing.leftovers);
    pieces_visit(reader->builder, halves->piles.at, halves->piles.count, pair_piece, &pairing);
    work_all(work, halves->piles.count, pair_leftovers, &pairing);
    for (Pairer *pairer = pairing.pairers; pairer < pairing.pairers + work->jobs; pairer++) {
        problems_move(&reader->trace->problems, &pairer->problems, 0);
        problems_free(&pairer->problems);
        arena_free(&pairer->bytes);
        free((void *)pairer->stack.at);
    }
    free(pairing.pairers);
    free(pairing.leftovers);
}
