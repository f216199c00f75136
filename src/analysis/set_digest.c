#include "analysis/set_digest.h"

static MemoKey key_of(LaneId lane)
{
    return (MemoKey){"digests of counters", .number = lane};
}

Ids set_digest_counters(const Trace *trace)
{
    Ids counters = {0};
    EACH (type, trace->types)
        if (type->kind == KIND_COUNTER && type->used && type->origin == ORIGIN_EVENTS &&
            trace_type(trace, type->source)->meaning == MEANING_INCREASE)
            *PUSH(counters) = (TypeId)(type - trace->types.at);
    return counters;
}

Digests set_digest_find(const Trace *trace, LaneId lane, size_t counters, size_t row)
{
    Text kept = memos_find(&trace->cache->memos, key_of(lane));
    Digests digests = {(const void *)kept.at, kept.at ? text_end(kept) : NULL, 0, counters};
    while (digests.at && digests.first_row < row)
        set_digest_next(&digests);
    return digests;
}

void set_digest_next(Digests *digests)
{
    const void *next = set_digest_bundle(digests, digests->at->bundles);
    digests->first_row = digests->at->end_row;
    digests->at = next == digests->end ? NULL : next;
}

void set_digest_keep(const Trace *trace, LaneId lane, Buffer *digests)
{
    if (digests->count)
        memos_keep(&trace->cache->memos, key_of(lane), digests->at, digests->count);
}
