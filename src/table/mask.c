#include "table/mask.h"

enum { GROUP_WORDS = 8 };

static size_t word_count(const Mask *mask)
{
    return mask->size / 64 + 1;
}

/* For the words, and after them the counts. */
static size_t room_of(const Mask *mask)
{
    return word_count(mask) + (word_count(mask) - 1) / GROUP_WORDS + 1;
}

void mask_open(Mask *mask)
{
    if (mask->words && !mask->borrowed)
        return;
    size_t words = word_count(mask);
    const uint64_t *borrowed = mask->words;
    mask->words = NEW_RAW(uint64_t, room_of(mask));
    mask->before = mask->words + words;
    mask->borrowed = false;
    if (borrowed) {
        memcpy(mask->words, borrowed, room_of(mask) * sizeof *borrowed);
        return;
    }
    memset(mask->words, 0xff, words * sizeof *mask->words);
    mask->words[words - 1] = ((uint64_t)1 << mask->size % 64) - 1;
}

void mask_hide(Mask *mask, uint64_t from, uint64_t to)
{
    while (from < to) {
        uint64_t count = MIN(to - from, 64 - from % 64);
        mask->words[from / 64] &= ~(UINT64_MAX >> (64 - count) << from % 64);
        from += count;
    }
}

HOT static uint64_t count_groups(Mask *mask)
{
    uint64_t count = 0;
    for (size_t word = 0; word < word_count(mask); word++) {
        if (word % GROUP_WORDS == 0)
            mask->before[word / GROUP_WORDS] = count;
        count += (uint64_t)__builtin_popcountll(mask->words[word]);
    }
    return count;
}

void mask_count(Mask *mask)
{
    if (mask->words && !mask->borrowed)
        mask->count = count_groups(mask);
}

Text mask_lend(Mask *mask)
{
    mask->borrowed = true;
    return (Text){(const char *)mask->words, room_of(mask) * sizeof *mask->words};
}

void mask_borrow(Mask *mask, Text bytes)
{
    mask->words = (void *)bytes.at;
    mask->before = mask->words + word_count(mask);
    mask->borrowed = true;
    mask->count = mask_rank(mask, mask->size);
}

void mask_free(Mask *mask)
{
    if (!mask->borrowed)
        free(mask->words);
    *mask = mask_all(mask->size);
}

uint64_t mask_rank(const Mask *mask, uint64_t row)
{
    if (!mask->words)
        return row;
    uint64_t rank = mask->before[row / 64 / GROUP_WORDS];
    for (size_t word = row / 64 / GROUP_WORDS * GROUP_WORDS; word < row / 64; word++)
        rank += (uint64_t)__builtin_popcountll(mask->words[word]);
    return rank +
           (uint64_t)__builtin_popcountll(mask->words[row / 64] & (((uint64_t)1 << row % 64) - 1));
}

uint64_t mask_select(const Mask *mask, uint64_t rank)
{
    if (!mask->words || rank >= mask->count)
        return mask->words ? mask->size : MIN(rank, mask->size);
    size_t group = 0;
    for (size_t left = (word_count(mask) - 1) / GROUP_WORDS + 1; left > 1; left -= left / 2)
        group += mask->before[group + left / 2] <= rank ? left / 2 : 0;
    rank -= mask->before[group];
    size_t word = group * GROUP_WORDS;
    for (uint64_t count; (count = (uint64_t)__builtin_popcountll(mask->words[word])) <= rank;
         word++)
        rank -= count;
    uint64_t bits = mask->words[word];
    while (rank--)
        bits &= bits - 1;
    return word * 64 + (uint64_t)__builtin_ctzll(bits);
}
