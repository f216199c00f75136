/* Converts eight decimal digits at once. */
#pragma once

#include <stdint.h>

/* The value of eight digits in a word, where a zero byte counts as the digit 0. */
static inline uint64_t digits_value(uint64_t word)
{
    word = (word & 0x0f0f0f0f0f0f0f0f) * (10 * 256 + 1) >> 8;
    word = (word & 0x00ff00ff00ff00ff) * (100 * 65536 + 1) >> 16;
    return (word & 0x0000ffff0000ffff) * (10000 * ((uint64_t)1 << 32) + 1) >> 32;
}
