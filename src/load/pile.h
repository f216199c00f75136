/* Records that wait, packed, until the whole input is known. This serves a format that is in no
 * order and tells what its records mean only after them. Each thread piles up what it finds, with
 * no gate, and pieces.h then gives each pile back in order. */
#pragma once

#include "base/buffer.h"

#include <stdatomic.h>

enum {
    ITEM_KEY,      /* what the pile is sorted by: mostly a time */
    ITEM_SECOND,   /* a length, or another number */
    ITEM_POSITION, /* in the input; it decides ties */
    ITEM_NAME,
    ITEM_LINK, /* this and the next are the user's */
    ITEM_DETAIL,
    ITEM_OFFSET, /* of its bytes, while it is packed or waits for that */
    ITEM_SIZE,
    ITEM_COLUMNS,
};

typedef struct {
    int64_t values[ITEM_COLUMNS];
} Item;

/* Memory for bundles. It is given back as soon as the last of them has been read. */
typedef struct {
    char *memory;
    size_t size;
    atomic_size_t readers;
} Slab;

/* Some items of one pile, sorted by key. A column has as many bytes as its values differ by. */
typedef struct {
    Slab *slab;
    const char *rows, *bytes;
    int64_t bases[ITEM_COLUMNS], last_key;
    uint32_t count;
    uint8_t widths[ITEM_COLUMNS], stride;
} Bundle;

typedef ARRAY(Bundle) Bundles;

/* One thread's share of a pile. */
typedef struct {
    ARRAY(Item) loose;
    Buffer bytes; /* of the loose items */
    Bundles bundles;
} Pile;

/* One thread's slabs. */
typedef struct {
    ARRAY(Slab *) all;
    char *next;
    size_t left, total;
} Slabs;

/* Adds an item, whose first four columns the caller fills in. Its bytes are what is added to the
 * pile's until pile_end. */
static inline Item *pile_begin(Pile *pile)
{
    Item *item = PUSH(pile->loose);
    item->values[ITEM_LINK] = item->values[ITEM_DETAIL] = 0;
    item->values[ITEM_OFFSET] = (int64_t)pile->bytes.count;
    return item;
}

static inline void pile_end(Pile *pile)
{
    Item *item = &LAST(pile->loose);
    item->values[ITEM_SIZE] = (int64_t)pile->bytes.count - item->values[ITEM_OFFSET];
}

/* Both at once, for an item whose bytes have been added since the pile's were `from`. */
static inline void pile_add(Pile *pile, Item item, size_t from)
{
    item.values[ITEM_OFFSET] = (int64_t)from;
    *PUSH(pile->loose) = item;
    pile_end(pile);
}

/* Packs the loose items into a bundle. */
void pile_bundle(Pile *pile, Slabs *slabs);
void pile_free(Pile *pile);

/* Ends the use of the present slab, so that it may be given back. */
void slabs_close(Slabs *slabs);
void slabs_free(Slabs *slabs);

static inline uint64_t bundle_mask(size_t width)
{
    return width == 8 ? UINT64_MAX : ((uint64_t)1 << 8 * width) - 1;
}

static inline int64_t bundle_key(const Bundle *bundle, size_t row)
{
    return (int64_t)((uint64_t)bundle->bases[ITEM_KEY] +
                     (load64(bundle->rows + row * bundle->stride) &
                      bundle_mask(bundle->widths[ITEM_KEY])));
}

/* The first row whose key is at least that. */
size_t bundle_find(const Bundle *bundle, int64_t key);
/* The offset of an item's bytes becomes their address; see item_bytes. */
void bundle_unpack(const Bundle *bundle, size_t from, size_t to, Item *items);

/* Of an item that has been unpacked. VARINT_ROOM bytes after them can be read. */
static inline Text item_bytes(const Item *item)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): items are sorted and copied as plain numbers */
    return (Text){(const char *)(uintptr_t)item->values[ITEM_OFFSET],
                  (size_t)item->values[ITEM_SIZE]};
}
