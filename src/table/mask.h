/* Which of a run of rows are shown: a bit each, with counts for finding the nth. */
#pragma once

#include "base/memory.h"
#include "base/text.h"

/* A mask without words shows all its rows. */
typedef struct {
    uint64_t size, count;
    uint64_t *words;
    uint64_t *before; /* rows shown before each group of words */
    bool borrowed;    /* both are another's, and mask_open copies them */
} Mask;

static inline Mask mask_all(uint64_t size)
{
    return (Mask){.size = size, .count = size};
}

/* Gives it words, so that rows can be hidden. mask_count must follow any change. */
void mask_open(Mask *mask);
void mask_hide(Mask *mask, uint64_t from, uint64_t to);
void mask_count(Mask *mask);
void mask_free(Mask *mask);

/* Gives away the bytes of a mask with words, and goes on using them. They are from the heap. */
Text mask_lend(Mask *mask);
/* Makes a mask without words use such bytes, of one of its size. */
void mask_borrow(Mask *mask, Text bytes);

static inline bool mask_has(const Mask *mask, uint64_t row)
{
    return !mask->words || (mask->words[row / 64] >> row % 64 & 1);
}

/* How many are shown before the row. */
uint64_t mask_rank(const Mask *mask, uint64_t row);
/* The row that has `rank` shown before it, or the size. */
uint64_t mask_select(const Mask *mask, uint64_t rank);

/* The first shown at or after the row, or the size. */
static inline uint64_t mask_next(const Mask *mask, uint64_t row)
{
    if (!mask->words || row >= mask->size)
        return row;
    uint64_t rest = mask->words[row / 64] >> row % 64;
    return rest ? row + (uint64_t)__builtin_ctzll(rest) : mask_select(mask, mask_rank(mask, row));
}
