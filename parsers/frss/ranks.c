#include "parsers/frss/ranks.h"

#include "base/sort.h"

struct RankShard {
    Gate gate;
    ARRAY(Rank *) near; /* in the order of dealing; NULL until a rank's first line */
    Dict far;           /* by number, from LANE_LIMIT on */
    Arena arena;
    char apart[THREADS_APART];
};

Ranks ranks_new(size_t shards)
{
    Ranks ranks = {NEW_RAW(RankShard, shards), shards};
    for (size_t i = 0; i < shards; i++)
        ranks.shards[i] = (RankShard){.gate = GATE_INITIALIZER};
    return ranks;
}

static void free_shard(void *context, size_t item, size_t worker)
{
    (void)worker;
    RankShard *shard = (RankShard *)context + item;
    free((void *)shard->near.at);
    dict_free(&shard->far);
    arena_free(&shard->arena);
}

void ranks_free(Ranks *ranks, Work *work)
{
    work_all(work, ranks->count, free_shard, ranks->shards);
    free(ranks->shards);
}

/* Neighbouring ranks tend to print one after another. So a round deals a few to each shard, whose
 * readings then lie on fewer pages. */
enum { NEIGHBOURS = 8 };

static inline size_t round_of(const Ranks *ranks, int32_t number)
{
    return (size_t)number / NEIGHBOURS >> __builtin_ctzll(ranks->count);
}

/* Each round begins at another shard, since often only one rank of each node prints. */
static inline size_t shard_of(const Ranks *ranks, int32_t number)
{
    return ((size_t)number / NEIGHBOURS + round_of(ranks, number)) & (ranks->count - 1);
}

static inline Rank *find_rank(const Ranks *ranks, RankShard *shard, int32_t number)
{
    size_t slot = round_of(ranks, number) * NEIGHBOURS + (size_t)number % NEIGHBOURS;
    while (number < LANE_LIMIT && RARELY(shard->near.count <= slot))
        *PUSH(shard->near) = NULL;
    void *known = RARELY(number >= LANE_LIMIT) ? (void *)dict_put(&shard->far, 0, KEY(number))
                                               : (void *)&shard->near.at[slot];
    Rank *rank;
    memcpy((void *)&rank, known, sizeof(Rank *));
    if (RARELY(!rank)) {
        rank = arena_get(&shard->arena, sizeof *rank);
        *rank = (Rank){.number = number, .hwm = -1};
        memcpy(known, (void *)&rank, sizeof(Rank *));
    }
    return rank;
}

/* A process prints nothing after its final line, and its high-water mark never falls. So only then
 * can a rank's lines in a further file be the rest of a log that was split. */
static inline bool clashes(const Rank *rank, uint32_t file, int64_t hwm)
{
    return rank->is_finished ||
           (rank->last.file != file && rank->samples && (hwm < rank->hwm || rank->hwm < 0));
}

static inline void follow(Reading *reading, RankLine block, Readings *readings)
{
    Rank *rank = reading->of_rank;
    int64_t hwm = reading->values[FRSS_HWM];
    if (RARELY(clashes(rank, block.file, hwm)))
        *PUSH(readings->clashes) = (Clash){reading, rank->last, rank->is_finished};
    rank->last = (RankLine){block.file, block.batch, reading->line};
    rank->hwm = hwm < 0 ? rank->hwm : hwm;
    rank->elapsed = MIN(rank->elapsed + MAX(reading->values[FRSS_DT], 0), TIME_LIMIT);
    rank->is_finished = reading->final;
    reading->time = rank->elapsed;
    reading->number = rank->samples++;
}

static void deal_out(const Ranks *ranks, Readings *readings)
{
    while (readings->by_shard.count < ranks->count)
        *PUSH(readings->by_shard) = (Ids){0};
    EACH (listed, readings->by_shard)
        listed->count = 0;
    for (uint32_t i = 0; i < readings->list.count; i++) {
        Ids *listed = &readings->by_shard.at[shard_of(ranks, readings->list.at[i].rank)];
        *PUSH(*listed) = i;
    }
}

static int by_reading(const void *a, const void *b)
{
    return ORDER(((const Clash *)a)->reading, ((const Clash *)b)->reading);
}

void ranks_follow(Ranks *ranks, Readings *readings, const Batch *batch, uint64_t number)
{
    RankLine block = {.file = (uint32_t)place_file(batch->file), .batch = (uint32_t)number};
    readings->clashes.count = 0;
    deal_out(ranks, readings);
    for (size_t i = 0; i < ranks->count; i++) {
        RankShard *shard = &ranks->shards[i];
        gate_enter(&shard->gate, number);
        EACH (index, readings->by_shard.at[i]) {
            Reading *reading = &readings->list.at[*index];
            reading->of_rank = find_rank(ranks, shard, reading->rank);
            __builtin_prefetch(reading->of_rank, 1);
        }
        EACH (index, readings->by_shard.at[i])
            follow(&readings->list.at[*index], block, readings);
        gate_leave(&shard->gate);
    }
    SORT(readings->clashes, by_reading);
}
