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

/* Chains the halves of each shard, in file order. */
static void deal_out(Joiner *joiner, const Batch *batch)
{
    const Links *links = &batch->builder->links;
    joiner->halves.count = joiner->partners.count = joiner->first.count = 0;
    for (size_t shard = 0; shard < links->shards; shard++)
        *PUSH(joiner->first) = 0;
    EACH_RECORD(record, &batch->halves)
    *PUSH(joiner->halves) = (JoinerHalf){.record = record, .hash = links_hash(record)};
    for (uint32_t number = (uint32_t)joiner->halves.count; number; number--) {
        JoinerHalf *half = &joiner->halves.at[number - 1];
        uint32_t *first = &joiner->first.at[links_shard(links, half->hash)];
        half->next = *first;
        *first = number;
    }
}

static void match_shard(Joiner *joiner, const Batch *batch, size_t shard)
{
    for (uint32_t number = joiner->first.at[shard]; number;) {
        JoinerHalf *half = &joiner->halves.at[number - 1];
        const Record *partner = links_match(&batch->builder->links, half->record, half->hash,
                                            batch->base + half->record->line);
        if (partner) {
            half->partner = joiner->partners.count + 1;
            record_buffer_add(&joiner->partners, partner);
        }
        number = half->next;
    }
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
    for (size_t shard = 0; shard < joiner->first.count; shard++) {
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
    free(joiner->first.at);
    free(joiner->partners.at);
}
