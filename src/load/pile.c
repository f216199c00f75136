#include "load/pile.h"

#include "base/pool.h"
#include "base/sort.h"

/* Slabs begin small, so that a small trace needs no huge page. */
enum { SMALLEST_SLAB = 64 << 10, LARGEST_SLAB = POOL_ADOPTED_BYTES, OVERREAD = 16 };

static char *take_memory(Slabs *slabs, size_t size)
{
    if (size > slabs->left) {
        slabs->left = MAX(size, slabs->total < LARGEST_SLAB / 4 ? SMALLEST_SLAB : LARGEST_SLAB);
        slabs->total += slabs->left;
        Slab *slab = *PUSH(slabs->all) = NEW(Slab, 1);
        slab->memory = slabs->next = pool_new_slab(slab->size = slabs->left);
    }
    slabs->left -= size;
    slabs->next += size;
    return slabs->next - size;
}

/* Sets the bases, the widths and the last key. Returns whether the items are in order. */
static inline bool measure(const Item *items, Bundle *bundle)
{
    Item low = items[0], high = low;
    bool is_sorted = true;
    for (const Item *item = items + 1; item < items + bundle->count; item++) {
        is_sorted &= item->values[ITEM_KEY] >= item[-1].values[ITEM_KEY];
        for (size_t column = 0; column < ITEM_COLUMNS; column++) {
            low.values[column] = MIN(low.values[column], item->values[column]);
            high.values[column] = MAX(high.values[column], item->values[column]);
        }
    }
    for (size_t column = 0; column < ITEM_COLUMNS; column++) {
        uint64_t range = (uint64_t)high.values[column] - (uint64_t)low.values[column];
        bundle->bases[column] = low.values[column];
        bundle->widths[column] = (uint8_t)(range ? 8 - __builtin_clzll(range) / 8 : 0);
        bundle->stride += bundle->widths[column];
    }
    bundle->last_key = high.values[ITEM_KEY];
    return is_sorted;
}

static Keyed *order_of(const Pile *pile)
{
    Keyed *order = NEW_RAW(Keyed, pile->loose.count);
    for (size_t i = 0; i < pile->loose.count; i++)
        order[i] = (Keyed){pile->loose.at[i].values[ITEM_KEY], i};
    sort_keyed(order, pile->loose.count);
    return order;
}

HOT static Bundle pack(const Pile *pile, Slabs *slabs)
{
    Bundle bundle = {.count = (uint32_t)pile->loose.count};
    Keyed *order = measure(pile->loose.at, &bundle) ? NULL : order_of(pile);
    char *out =
        take_memory(slabs, (size_t)bundle.count * bundle.stride + pile->bytes.count + OVERREAD);
    bundle.rows = out;
    for (size_t i = 0; i < bundle.count; i++) {
        const Item *item = &pile->loose.at[order ? order[i].item : i];
#pragma GCC unroll 8
        for (size_t column = 0; column < ITEM_COLUMNS; column++) {
            store64(out, (uint64_t)item->values[column] - (uint64_t)bundle.bases[column]);
            out += bundle.widths[column];
        }
    }
    bundle.bytes = out;
    memset(mempcpy(out, buffer_text(&pile->bytes).at, pile->bytes.count), 0, OVERREAD);
    bundle.slab = LAST(slabs->all);
    free(order);
    return bundle;
}

void pile_bundle(Pile *pile, Slabs *slabs)
{
    if (!pile->loose.count)
        return;
    *PUSH(pile->bundles) = pack(pile, slabs);
    pile->loose.count = pile->bytes.count = 0;
}

void pile_free(Pile *pile)
{
    free(pile->loose.at);
    buffer_free(&pile->bytes);
    free(pile->bundles.at);
    *pile = (Pile){0};
}

void slabs_close(Slabs *slabs)
{
    slabs->left = 0;
}

void slabs_free(Slabs *slabs)
{
    EACH (slab, slabs->all) {
        free((*slab)->memory);
        free(*slab);
    }
    free((void *)slabs->all.at);
}

size_t bundle_find(const Bundle *bundle, int64_t key)
{
    if (key > bundle->last_key)
        return bundle->count;
    size_t low = 0;
    for (size_t high = key > bundle->bases[ITEM_KEY] ? bundle->count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (bundle_key(bundle, middle) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

HOT static void unpack(const Bundle *bundle, size_t from, size_t to, Item *restrict items)
{
    uint64_t bases[ITEM_COLUMNS], masks[ITEM_COLUMNS];
    size_t places[ITEM_COLUMNS], stride = 0;
    for (size_t column = 0; column < ITEM_COLUMNS; stride += bundle->widths[column++]) {
        bases[column] = (uint64_t)bundle->bases[column];
        masks[column] = bundle_mask(bundle->widths[column]);
        places[column] = stride;
    }
    bases[ITEM_OFFSET] += (uintptr_t)bundle->bytes;
    for (const char *row = bundle->rows + from * stride; from < to;
         from++, items++, row += stride) {
#pragma GCC unroll 8
        for (size_t column = 0; column < ITEM_COLUMNS; column++)
            items->values[column] =
                (int64_t)(bases[column] + (load64(row + places[column]) & masks[column]));
    }
}

void bundle_unpack(const Bundle *bundle, size_t from, size_t to, Item *items)
{
    unpack(bundle, from, to, items);
}
