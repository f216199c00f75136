#include "base/dict.h"

enum { FEWEST_SLOTS = 16 };

static void move_entry(Dict *dict, const DictEntry *entry)
{
    DictProbe probe = {.head = entry->head,
                       .tail = entry->size > DICT_SHORT_KEY + 1 ? 0 : entry->tail,
                       .shape = dict_shape(entry->space, entry->size)};
    size_t slot = dict_hash(&probe);
    while (dict->entries[slot & dict->mask].size)
        slot++;
    dict->entries[slot & dict->mask] = *entry;
}

static void move_to(Dict *dict, DictEntry *entries, size_t slots)
{
    Dict old = *dict;
    dict->entries = entries;
    dict->mask = slots - 1;
    for (size_t i = 0; old.entries && i <= old.mask; i++)
        if (old.entries[i].size)
            move_entry(dict, &old.entries[i]);
    free(old.entries);
}

static void grow(Dict *dict)
{
    size_t slots = dict->entries ? (dict->mask + 1) * 2 : FEWEST_SLOTS;
    move_to(dict, NEW_TABLE(DictEntry, slots), slots);
}

/* It stays half empty, so that threads seldom meet in it. The pages are left for them to fault in.
 */
void dict_reserve(Dict *dict, size_t more)
{
    size_t slots = FEWEST_SLOTS;
    while (slots <= 2 * (dict->count + more))
        slots *= 2;
    if (slots > dict->mask + 1)
        move_to(dict, NEW(DictEntry, slots), slots);
}

/* Small tables stay sparse, since a collision is a mispredicted branch in a hot loop. Those that no
 * cache holds are dense, since their memory costs more. */
static size_t most_keys(size_t slots)
{
    enum { SMALL = 1 << 12, LARGE = 1 << 17 };
    return slots <= SMALL ? slots / 8 : slots < LARGE ? slots / 2 : slots / 4 * 3;
}

uint64_t *dict_put(Dict *dict, uint32_t space, Text key)
{
    if (!dict->entries || dict->count >= most_keys(dict->mask + 1))
        grow(dict);
    DictProbe probe = dict_probe(space, key);
    DictEntry *entry = dict_seek(dict, &probe);
    if (!entry->size) {
        *entry = (DictEntry){probe.head, {probe.tail}, (uint32_t)probe.shape, space};
        if (key.size > DICT_SHORT_KEY)
            entry->long_key = text_keep(&dict->keys, key).at;
        dict->count++;
    }
    return &entry->value;
}

void dict_put_new(Dict *dict, uint32_t space, Text key, uint64_t value)
{
    DictProbe probe = dict_probe(space, key);
    for (size_t slot = dict_hash(&probe);; slot++) {
        DictEntry *entry = &dict->entries[slot & dict->mask];
        /* Whoever sets the size has the entry. */
        if (!__atomic_compare_exchange_n(&entry->size, &(uint32_t){0}, (uint32_t)probe.shape, false,
                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            continue;
        entry->head = probe.head;
        entry->tail = probe.tail;
        if (key.size > DICT_SHORT_KEY)
            entry->long_key = key.at;
        entry->space = space;
        entry->value = value;
        return;
    }
}

void dict_free(Dict *dict)
{
    free(dict->entries);
    arena_free(&dict->keys);
    *dict = (Dict){0};
}
