#include "load/join.h"

#include "trace/extras.h"

/* The message is of the batch's current line. */
static void add_message(Batch *batch, const Record *start, const Record *end)
{
    Text bytes = record_bytes(start), more = record_bytes(end);
    extras_take_text(&more);
    Record *message =
        batch_begin(batch, RECORD_MESSAGE, start->lane, start->type, bytes.size + more.size);
    int64_t *values = message->values;
    memcpy(values, start->values, MESSAGE_COLUMNS * sizeof *values);
    values[MESSAGE_SPAN] = end->values[MESSAGE_SEND] - values[MESSAGE_SEND];
    values[MESSAGE_TO] = end->lane;
    int64_t only_at_end = end->values[MESSAGE_FLAGS] & ~values[MESSAGE_FLAGS];
    if (only_at_end & HAS_BYTES)
        values[MESSAGE_BYTES] = end->values[MESSAGE_BYTES];
    if (only_at_end & HAS_TAG)
        values[MESSAGE_TAG] = end->values[MESSAGE_TAG];
    values[MESSAGE_FLAGS] |= only_at_end;
    if (values[MESSAGE_NAME] != end->values[MESSAGE_NAME])
        batch_problem(batch, PROBLEM_LINK_VALUES,
                      "the halves of the link have different values; the start's is kept");
    char *out = mempcpy(batch_bytes(message, RECORD_MESSAGE), bytes.at, bytes.size);
    if (more.size)
        memcpy(out, more.at, more.size);
    batch_end(batch, message, RECORD_MESSAGE, bytes.size + more.size);
}

void join_halves(Batch *batch, LinkHalf *start, LinkHalf *end)
{
    batch->base = MAX(start->place, end->place);
    batch->line = 0;
    add_message(batch, start->record, end->record);
    start->place = end->place = NO_PLACE;
}

/* Lists the halves of each shard, in file order. */
static void deal_out(Joiner *joiner, const Batch *batch)
{
    const Links *links = &batch->builder->links;
    joiner->halves.count = joiner->partners.count = 0;
    while (joiner->by_shard.count < links->shards)
        *PUSH(joiner->by_shard) = (Ids){0};
    EACH_RECORD(record, &batch->halves)
    {
        uint64_t hash = links_hash(record);
        Ids *listed = &joiner->by_shard.at[links_shard(links, hash)];
        *PUSH(*listed) = (uint32_t)joiner->halves.count;
        *PUSH(joiner->halves) = (JoinerHalf){.record = record, .hash = hash};
    }
}

static void match_half(Joiner *joiner, const Batch *batch, JoinerHalf *half)
{
    const Record *partner = links_match(&batch->builder->links, half->record, half->hash,
                                        batch->base + half->record->line);
    if (partner) {
        half->partner = joiner->partners.count + 1;
        record_buffer_add(&joiner->partners, partner);
    }
}

/* A shard's halves lie far apart, so they are fetched a group at a time. */
static void match_shard(Joiner *joiner, const Batch *batch, size_t shard)
{
    enum { GROUP = 32, CACHE_LINE = 64 };
    Ids *listed = &joiner->by_shard.at[shard];
    for (size_t from = 0; from < listed->count; from += GROUP) {
        size_t to = MIN(from + GROUP, listed->count);
        for (size_t i = from; i < to; i++) {
            const char *record = (const char *)joiner->halves.at[listed->at[i]].record;
            __builtin_prefetch(record);
            __builtin_prefetch(record + CACHE_LINE);
            __builtin_prefetch(record + CACHE_LINE + CACHE_LINE);
        }
        for (size_t i = from; i < to; i++)
            match_half(joiner, batch, &joiner->halves.at[listed->at[i]]);
    }
    listed->count = 0;
}

HOT static void add_messages(const Joiner *joiner, Batch *batch)
{
    EACH (half, joiner->halves) {
        if (!half->partner)
            continue;
        const Record *own = half->record,
                     *partner = (const Record *)(joiner->partners.at + half->partner - 1);
        bool starts = own->kind == RECORD_LINK_START;
        batch->line = own->line;
        add_message(batch, starts ? own : partner, starts ? partner : own);
    }
}

void join_batch(Joiner *joiner, Batch *batch)
{
    deal_out(joiner, batch);
    for (size_t shard = 0; shard < batch->builder->links.shards; shard++) {
        Gate *gate = &batch->pipeline->link_gates[shard];
        gate_enter(gate, batch->number);
        match_shard(joiner, batch, shard);
        gate_leave(gate);
    }
    add_messages(joiner, batch);
    batch->halves.count = 0;
}

void join_free(Joiner *joiner)
{
    free(joiner->halves.at);
    EACH (listed, joiner->by_shard)
        free(listed->at);
    free(joiner->by_shard.at);
    free(joiner->partners.at);
}
