#include "load/links.h"

#include "base/sort.h"
#include "trace/extras.h"

static Text key_of(const Record *half)
{
    Text bytes = record_bytes(half);
    return extras_take_text(&bytes);
}

static bool same_link(const Record *a, const Record *b)
{
    return a->type == b->type && a->values[MESSAGE_FROM_DETAIL] == b->values[MESSAGE_FROM_DETAIL] &&
           text_equal(key_of(a), key_of(b));
}

static void grow(Links *links)
{
    size_t slots = links->buckets ? (links->mask + 1) * 4 : 4096;
    Half **buckets = NEW(Half *, slots);
    for (size_t i = 0; links->buckets && i <= links->mask; i++) {
        for (Half *half = links->buckets[i], *next; half; half = next) {
            next = half->next;
            half->next = buckets[half->hash & (slots - 1)];
            buckets[half->hash & (slots - 1)] = half;
        }
    }
    free((void *)links->buckets);
    links->buckets = buckets;
    links->mask = slots - 1;
}

static Half *keep(Links *links, const Record *record, uint64_t hash, Place place)
{
    size_t size = 8 * record_words(record);
    Half *half = links->unused;
    if (half)
        links->unused = half->next;
    if (!half || half->room < size) {
        size_t room = size + 8;
        half = arena_get(&links->arena, sizeof *half + room + VARINT_ROOM);
        half->room = room;
    }
    *half = (Half){.last = half,
                   .hash = hash,
                   .place = place,
                   .room = half->room,
                   .record = (Record *)(half + 1)};
    memcpy(half->record, record, size);
    return half;
}

Half *links_match(Links *links, const Record *half, Place place)
{
    if (links->keys >= links->mask)
        grow(links);
    DictEntry probe =
        dict_probe(half->type + 64 * (uint32_t)half->values[MESSAGE_FROM_DETAIL], key_of(half));
    uint64_t hash = dict_hash(&probe);
    Half **slot = &links->buckets[hash & links->mask];
    while (*slot && ((*slot)->hash != hash || !same_link((*slot)->record, half)))
        slot = &(*slot)->next;
    Half *first = *slot;
    if (!first) {
        *slot = keep(links, half, hash, place);
        links->keys++;
        return NULL;
    }
    if (first->record->kind == half->kind) {
        first->last->later = keep(links, half, hash, place);
        first->last = first->last->later;
        return NULL;
    }
    if (first->later) {
        first->later->next = first->next;
        first->later->last = first->last;
    }
    *slot = first->later ? first->later : first->next;
    links->keys -= !first->later;
    first->next = links->unused;
    links->unused = first;
    return first;
}

static int by_place(const void *a, const void *b)
{
    return ORDER((*(Half *const *)a)->place, (*(Half *const *)b)->place);
}

Halves links_waiting(const Links *links)
{
    Halves halves = {0};
    for (size_t i = 0; links->buckets && i <= links->mask; i++)
        for (Half *head = links->buckets[i]; head; head = head->next)
            for (Half *half = head; half; half = half->later)
                *PUSH(halves) = half;
    SORT(halves, by_place);
    return halves;
}

void links_free(Links *links)
{
    free((void *)links->buckets);
    arena_free(&links->arena);
    *links = (Links){0};
}
