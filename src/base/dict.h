/* A hash table from bytes to a number. `space` separates keys of different meaning. */
#pragma once

#include "base/text.h"

/* A key of up to 16 bytes lies wholly in its entry. */
typedef struct {
    uint64_t head; /* the key's first bytes, or the hash of a long key */
    union {
        uint64_t tail;
        const char *long_key;
    };
    uint32_t size; /* plus one, so that 0 is an empty entry */
    uint32_t space;
    uint64_t value;
} DictEntry;

typedef struct {
    DictEntry *entries;
    size_t count, mask;
    Arena keys;
} Dict;

enum { DICT_SHORT_KEY = 16 };

static inline uint64_t hash_mix(uint64_t a, uint64_t b)
{
    UnsignedWide product = (UnsignedWide)(a ^ 0x9e3779b97f4a7c15U) * (b ^ 0xd6e8feb86659fd93U);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* A key, as an entry would hold it. It has no union, so that compilers keep it in registers. */
typedef struct {
    uint64_t head, tail; /* the tail of a long key is 0 */
    const char *key;
    uint64_t shape; /* see dict_shape */
} DictProbe;

/* Both in one word, so that one comparison does. */
static inline uint64_t dict_shape(uint32_t space, uint32_t size)
{
    return (uint64_t)space << 32 | size;
}

static inline DictProbe dict_probe(uint32_t space, Text key)
{
    uint64_t head = 0, tail = 0;
    const uint8_t *at = (const uint8_t *)key.at;
    if (key.size > DICT_SHORT_KEY) {
        for (size_t i = 0; i + 16 < key.size; i += 16)
            head = hash_mix(load64(at + i) ^ head, load64(at + i + 8));
        head = hash_mix(load64(at + key.size - 16) ^ head, load64(at + key.size - 8));
    } else if (key.size >= 8) {
        head = load64(at);
        tail = load64(at + key.size - 8);
    } else if (key.size >= 4) {
        head = load32(at) | (uint64_t)load32(at + key.size - 4) << 32;
    } else if (key.size) {
        head = at[0] | (uint64_t)at[key.size / 2] << 8 | (uint64_t)at[key.size - 1] << 16;
    }
    return (DictProbe){head, tail, key.at, dict_shape(space, (uint32_t)key.size + 1)};
}

static inline uint64_t dict_hash(const DictProbe *probe)
{
    return hash_mix(hash_mix(probe->head, probe->tail), probe->shape);
}

static inline uint64_t dict_hash_key(uint32_t space, Text key)
{
    DictProbe probe = dict_probe(space, key);
    return dict_hash(&probe);
}

/* The entry that holds the key, or the empty one where it would go. */
static inline DictEntry *dict_seek(const Dict *dict, const DictProbe *probe)
{
    size_t size = (uint32_t)probe->shape - 1;
    for (size_t slot = dict_hash(probe);; slot++) {
        DictEntry *entry = &dict->entries[slot & dict->mask];
        if (entry->head == probe->head && dict_shape(entry->space, entry->size) == probe->shape &&
            (size > DICT_SHORT_KEY ? memcmp(entry->long_key, probe->key, size) == 0
                                   : entry->tail == probe->tail))
            return entry;
        if (!entry->size)
            return entry;
    }
}

static inline uint64_t *dict_find(const Dict *dict, uint32_t space, Text key)
{
    if (!dict->entries)
        return NULL;
    DictProbe probe = dict_probe(space, key);
    DictEntry *entry = dict_seek(dict, &probe);
    return entry->size ? &entry->value : NULL;
}

/* Begins to fetch the key's entry, so that several look-ups can wait for memory together.
 * Unless it is inlined, GCC takes the call to have no effect and drops it. */
__attribute__((always_inline)) static inline void dict_prefetch(const Dict *dict, uint32_t space,
                                                                Text key)
{
    if (dict->entries)
        __builtin_prefetch(&dict->entries[dict_hash_key(space, key) & dict->mask], 1);
}

/* The value of a new key starts as 0. The pointer lasts until the next insertion. */
uint64_t *dict_put(Dict *dict, uint32_t space, Text key);

/* The same, and quicker where most keys are there already. */
static inline uint64_t *dict_get(Dict *dict, uint32_t space, Text key)
{
    uint64_t *value = dict_find(dict, space, key);
    return RARELY(!value) ? dict_put(dict, space, key) : value;
}

/* Makes room for so many more keys in one step. */
void dict_reserve(Dict *dict, size_t more);
/* Adds a key that is not there, for which dict_reserve has made room. Threads may do this at once,
 * and then someone must add their number to `count`. A long key is not copied. */
void dict_put_new(Dict *dict, uint32_t space, Text key, uint64_t value);
void dict_free(Dict *dict);

/* The bytes of a variable, as a key. */
#define KEY(variable) ((Text){(const char *)&(variable), sizeof(variable)})
