#include "load/links.h"

#include "base/sort.h"
#include "trace/extras.h"

struct LinkTable {
    LinkHalf **buckets;
    size_t mask, keys;
    LinkHalf *unused;
    LinkHalves held;
    Arena arena;
    char apart[THREADS_APART]; /* from the next, which another thread may be changing */
};

Links links_new(size_t shards)
{
    return (Links){NEW(LinkTable, shards), shards, UINT64_MAX, NO_TYPE};
}

/* The first of its record_bytes. Every half has a key, so this hot path does without the checks. */
static inline Text key_of(const Record *half)
{
    const char *bytes = (const char *)(half->values + MESSAGE_COLUMNS);
    return varint_take_text(&bytes);
}

static bool same_link(const Record *a, const Record *b)
{
    return a->type == b->type && a->values[MESSAGE_FROM_DETAIL] == b->values[MESSAGE_FROM_DETAIL] &&
           text_equal(key_of(a), key_of(b));
}

/* A table starts small, since each thread that passes must fetch it from the cache of the last. */
static void grow(LinkTable *table)
{
    size_t slots = table->buckets ? (table->mask + 1) * 4 : 16;
    LinkHalf **buckets = NEW(LinkHalf *, slots);
    for (size_t i = 0; table->buckets && i <= table->mask; i++) {
        for (LinkHalf *half = table->buckets[i], *next; half; half = next) {
            next = half->next;
            half->next = buckets[half->hash & (slots - 1)];
            buckets[half->hash & (slots - 1)] = half;
        }
    }
    free((void *)table->buckets);
    table->buckets = buckets;
    table->mask = slots - 1;
}

static LinkHalf *keep(LinkTable *table, const Record *record, uint64_t hash, Place place)
{
    size_t size = 8 * record_words(record);
    LinkHalf *half = table->unused;
    if (half)
        table->unused = half->next;
    if (!half || half->room < size) {
        size_t room = size + 8;
        half = arena_get(&table->arena, sizeof *half + room + VARINT_ROOM);
        half->room = room;
    }
    *half = (LinkHalf){.last = half,
                       .hash = hash,
                       .place = place,
                       .room = half->room,
                       .record = (Record *)(half + 1)};
    memcpy(half->record, record, size);
    return half;
}

uint64_t links_hash(const Record *half)
{
    return dict_hash_key(half->type + 64 * (uint32_t)half->values[MESSAGE_FROM_DETAIL],
                         key_of(half));
}

const Record *links_match(Links *links, const Record *half, uint64_t hash, Place place)
{
    LinkTable *table = &links->tables[links_shard(links, hash)];
    if (RARELY(place >= links->held_from) && half->type == links->held_type) {
        *PUSH(table->held) = keep(table, half, hash, place);
        return NULL;
    }
    if (table->keys >= table->mask)
        grow(table);
    LinkHalf **slot = &table->buckets[hash & table->mask];
    while (*slot && ((*slot)->hash != hash || !same_link((*slot)->record, half)))
        slot = &(*slot)->next;
    LinkHalf *first = *slot;
    if (!first) {
        *slot = keep(table, half, hash, place);
        table->keys++;
        return NULL;
    }
    if (first->record->kind == half->kind) {
        first->last->later = keep(table, half, hash, place);
        first->last = first->last->later;
        return NULL;
    }
    if (first->later) {
        first->later->next = first->next;
        first->later->last = first->last;
    }
    *slot = first->later ? first->later : first->next;
    table->keys -= !first->later;
    first->next = table->unused;
    table->unused = first;
    return first->record;
}

void links_hold(Links *links, TypeId type, Place from)
{
    if (from < links->held_from) {
        links->held_type = type;
        links->held_from = from;
    }
}

LinkHalf *links_make_end(Links *links, const LinkHalf *start, LaneId lane, Time time)
{
    LinkHalf *end = keep(links->tables, start->record, start->hash, start->place);
    Record *record = end->record;
    record->kind = RECORD_LINK_END;
    record->lane = lane;
    record->values[MESSAGE_SEND] = time;
    /* The extra fields are the start's alone. */
    record->size = (size_t)(text_end(key_of(record)) - record_bytes(record).at) & 0xfffffff;
    return end;
}

static void sort_by_place(LinkHalves *halves)
{
    Keyed *order = NEW_RAW(Keyed, halves->count);
    for (size_t i = 0; i < halves->count; i++)
        order[i] = (Keyed){(int64_t)halves->at[i]->place, i};
    sort_keyed(order, halves->count);
    LinkHalves sorted = {0};
    RESERVE(sorted, halves->count);
    for (size_t i = 0; i < halves->count; i++)
        *PUSH(sorted) = halves->at[order[i].item];
    free(order);
    free((void *)halves->at);
    *halves = sorted;
}

static void add_waiting(LinkHalves *halves, LinkHalf *half)
{
    if (half->place)
        *PUSH(*halves) = half;
}

LinkHalves links_waiting(const Links *links)
{
    LinkHalves halves = {0};
    for (const LinkTable *table = links->tables; table < links->tables + links->shards; table++) {
        EACH (half, table->held)
            add_waiting(&halves, *half);
        for (size_t i = 0; table->buckets && i <= table->mask; i++)
            for (LinkHalf *head = table->buckets[i]; head; head = head->next)
                for (LinkHalf *half = head; half; half = half->later)
                    add_waiting(&halves, half);
    }
    sort_by_place(&halves);
    return halves;
}

void links_free(Links *links)
{
    for (size_t shard = 0; shard < links->shards; shard++) {
        free((void *)links->tables[shard].buckets);
        free((void *)links->tables[shard].held.at);
        arena_free(&links->tables[shard].arena);
    }
    free(links->tables);
    *links = (Links){0};
}
