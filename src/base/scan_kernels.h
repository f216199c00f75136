/* What differs between processors: comparing 64 bytes, and converting digits. Only scan.c
 * includes this. */
#pragma once

#include "base/digits.h"
#include "base/number.h"

#define INLINE static inline __attribute__((always_inline))

/* Bit i is set if byte i of 64 lies between `low` and `high`. */
typedef uint64_t Matcher(const char *at, char low, char high);
/* Writes `base` plus the position of each set bit, and returns the end. It may write 64 in all. */
typedef uint32_t *Lister(uint32_t *out, uint64_t mask, uint32_t base);
/* Converts the fields that end at ends[0..count), given ends[-1].
 * Returns whether any has more than 16 digits, whose value is then wrong. */
typedef bool Converter(const char *text, const uint32_t *ends, size_t count, uint64_t *values);
/* The digits of a decimal as one number. It has up to 8 before its point, and up to 16 after. */
typedef uint64_t DecimalReader(const char *point, size_t whole, const char *end, size_t decimals);

/* The 16 bytes at KEEP_LAST + n keep the digit bits of the last n bytes. */
static const uint8_t KEEP_LAST[32] = {0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,
                                      0,  0,  0,  0,  0,  15, 15, 15, 15, 15, 15,
                                      15, 15, 15, 15, 15, 15, 15, 15, 15, 15};

static inline uint64_t match_portable(const char *at, char low, char high)
{
    uint64_t mask = 0;
    for (unsigned i = 0; i < 64; i++)
        mask |= (uint64_t)((uint8_t)(at[i] - low) <= (uint8_t)(high - low)) << i;
    return mask;
}

/* Writes positions a whole group at a time, since a branch for each would be mispredicted. */
INLINE uint32_t *put_positions(uint32_t *out, uint64_t mask, uint32_t base, size_t group)
{
    uint32_t *end = out + __builtin_popcountll(mask);
    do {
#pragma GCC unroll 16
        for (size_t i = 0; i < group; i++) {
            out[i] = base + (uint32_t)(mask ? __builtin_ctzll(mask) : 64);
            mask &= mask - 1;
        }
        out += group;
    } while (mask);
    return end;
}

static inline uint32_t *list_portable(uint32_t *out, uint64_t mask, uint32_t base)
{
    return put_positions(out, mask, base, 14);
}

/* The value of the last `count` of the eight bytes before `end`. */
static inline uint64_t digits_before(const char *end, size_t count)
{
    return digits_value(load64(end - 8) & load64(KEEP_LAST + 8 + count));
}

/* Adds the digits of a field that come before its last eight. */
static inline bool add_high_digits(const char *text, const uint32_t *end, uint64_t *value)
{
    uint32_t size = end[0] - end[-1] - 1;
    *value += digits_before(text + end[0] - 8, MIN(size - 8, 8)) * 100000000;
    return size > 16;
}

static inline bool convert_portable(const char *text, const uint32_t *ends, size_t count,
                                    uint64_t *values)
{
    bool any_long = false;
    for (size_t i = 0; i < count; i++, ends++) {
        uint32_t size = ends[0] - ends[-1] - 1;
        values[i] = digits_before(text + ends[0], MIN(size, 8));
        if (size > 8)
            any_long |= add_high_digits(text, ends, &values[i]);
    }
    return any_long;
}

static inline uint64_t decimal_portable(const char *point, size_t whole, const char *end,
                                        size_t decimals)
{
    uint64_t digits = digits_before(point, whole) * (uint64_t)POWER_OF_TEN[decimals] +
                      digits_before(end, MIN(decimals, 8));
    if (decimals == 9)
        return digits + (uint64_t)(point[1] & 15) * 100000000;
    return decimals > 9 ? digits + digits_before(end - 8, decimals - 8) * 100000000 : digits;
}

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

static inline uint64_t match_baseline(const char *at, char low, char high)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < 64; i += 16) {
        __m128i offset = _mm_sub_epi8(_mm_loadu_si128((const void *)(at + i)), _mm_set1_epi8(low));
        __m128i capped = _mm_min_epu8(offset, _mm_set1_epi8((char)(high - low)));
        mask |= (uint64_t)(uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(offset, capped)) << i;
    }
    return mask;
}

AVX2 static inline uint64_t match_half(const char *at, char low, char high)
{
    __m256i bytes = _mm256_loadu_si256((const void *)at);
    if (low == high)
        return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(low)));
    __m256i offset = _mm256_sub_epi8(bytes, _mm256_set1_epi8(low));
    __m256i capped = _mm256_min_epu8(offset, _mm256_set1_epi8((char)(high - low)));
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(offset, capped));
}

AVX2 static inline uint64_t match_avx2(const char *at, char low, char high)
{
    return match_half(at, low, high) | match_half(at + 32, low, high) << 32;
}

/* For each byte, the positions of its set bits, one in each byte from the lowest. */
#define POSITION(byte, bit) \
    ((uint64_t)((byte) >> (bit)&1) * (bit) << 8 * __builtin_popcount((byte) % (1 << (bit))))
#define POSITIONS(byte) \
    (POSITION(byte, 1) | POSITION(byte, 2) | POSITION(byte, 3) | POSITION(byte, 4) | \
     POSITION(byte, 5) | POSITION(byte, 6) | POSITION(byte, 7))
#define POSITIONS_4(n) POSITIONS(n), POSITIONS((n) + 1), POSITIONS((n) + 2), POSITIONS((n) + 3)
#define POSITIONS_16(n) \
    POSITIONS_4(n), POSITIONS_4((n) + 4), POSITIONS_4((n) + 8), POSITIONS_4((n) + 12)
#define POSITIONS_64(n) \
    POSITIONS_16(n), POSITIONS_16((n) + 16), POSITIONS_16((n) + 32), POSITIONS_16((n) + 48)
static const uint64_t BIT_POSITIONS[256] = {POSITIONS_64(0), POSITIONS_64(64), POSITIONS_64(128),
                                            POSITIONS_64(192)};

/* It has no branch, so lines of any length cost the same. */
AVX2 static inline uint32_t *list_avx2(uint32_t *out, uint64_t mask, uint32_t base)
{
    __m256i bases = _mm256_set1_epi32((int)base);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++, mask >>= 8) {
        __m256i positions = _mm256_cvtepu8_epi32(_mm_loadu_si64(&BIT_POSITIONS[(uint8_t)mask]));
        _mm256_storeu_si256((void *)out, _mm256_add_epi32(positions, bases));
        out += __builtin_popcountll((uint8_t)mask);
        bases = _mm256_add_epi32(bases, _mm256_set1_epi32(8));
    }
    return out;
}

/* The value of each four digits. */
AVX2 static inline __m256i fours_of(__m256i digits)
{
    __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(0x010a));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(0x00010064));
}

/* Converts the last eight digits of four fields, and returns a bit for each that has more. */
AVX2 static inline uint64_t convert_four(const char *text, const uint32_t *ends, uint64_t *values)
{
    __m256i words =
        _mm256_set_epi64x((int64_t)load64(text + ends[3] - 8), (int64_t)load64(text + ends[2] - 8),
                          (int64_t)load64(text + ends[1] - 8), (int64_t)load64(text + ends[0] - 8));
    __m128i steps = _mm_sub_epi32(_mm_loadu_si128((const void *)ends),
                                  _mm_loadu_si128((const void *)(ends - 1)));
    __m128i unused = _mm_sub_epi32(_mm_set1_epi32(9), steps);
    __m256i shifts =
        _mm256_cvtepu32_epi64(_mm_slli_epi32(_mm_max_epi32(unused, _mm_setzero_si128()), 3));
    __m256i digits = _mm256_and_si256(words, _mm256_sllv_epi64(_mm256_set1_epi8(15), shifts));
    __m256i fours = fours_of(digits);
    __m256i high = _mm256_mul_epu32(fours, _mm256_set1_epi64x(10000));
    _mm256_storeu_si256((void *)values, _mm256_add_epi64(high, _mm256_srli_epi64(fours, 32)));
    return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(unused));
}

/* Two numbers of up to 16 digits, one in each half of a vector. */
AVX2 static inline void convert_two(Text one, Text other, uint64_t *first, uint64_t *second)
{
    __m256i bytes = _mm256_loadu2_m128i((const void *)(text_end(other) - 16),
                                        (const void *)(text_end(one) - 16));
    __m256i kept = _mm256_loadu2_m128i((const void *)(KEEP_LAST + other.size),
                                       (const void *)(KEEP_LAST + one.size));
    __m256i fours = fours_of(_mm256_and_si256(bytes, kept));
    __m256i eights =
        _mm256_madd_epi16(_mm256_packus_epi32(fours, fours), _mm256_set1_epi32(0x00012710));
    __m256i values = _mm256_add_epi64(_mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000)),
                                      _mm256_srli_epi64(eights, 32));
    *first = (uint64_t)_mm256_extract_epi64(values, 0);
    *second = (uint64_t)_mm256_extract_epi64(values, 2);
}

/* Converts the fields whose bits are set, the first and the last together. */
AVX2 static inline bool convert_longer(const char *text, const uint32_t *ends, uint64_t longer,
                                       uint64_t *values)
{
    size_t all_sizes = 0;
    while (longer) {
        ptrdiff_t first = __builtin_ctzll(longer), last = 63 - __builtin_clzll(longer);
        longer &= (longer - 1) & ~((uint64_t)1 << last);
        /* Less one, so that any size over 16 sets a bit above the fourth. */
        size_t one = ends[first] - ends[first - 1] - 2, other = ends[last] - ends[last - 1] - 2;
        all_sizes |= one | other;
        one = one % 16 + 1;
        other = other % 16 + 1;
        convert_two((Text){text + ends[first] - one, one}, (Text){text + ends[last] - other, other},
                    values + first, values + last);
    }
    return all_sizes >= 16;
}

AVX2 static inline bool convert_avx2(const char *text, const uint32_t *ends, size_t count,
                                     uint64_t *values)
{
    bool any_long = false;
    for (; count >= 64; count -= 64, ends += 64, values += 64) {
        uint64_t longer = 0;
#pragma GCC unroll 16
        for (size_t i = 0; i < 64; i += 4)
            longer |= convert_four(text, ends + i, values + i) << i;
        any_long |= convert_longer(text, ends, longer, values);
    }
    return convert_portable(text, ends, count, values) || any_long;
}

AVX2 static inline uint64_t decimal_avx2(const char *point, size_t whole, const char *end,
                                         size_t decimals)
{
    uint64_t before, after;
    convert_two((Text){point - whole, whole}, (Text){end - decimals, decimals}, &before, &after);
    return before * (uint64_t)POWER_OF_TEN[decimals] + after;
}

#elif defined(__aarch64__)
#include <arm_neon.h>

static inline uint64_t match_baseline(const char *at, char low, char high)
{
    const uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t parts[4];
    for (size_t i = 0; i < 4; i++) {
        uint8x16_t offset =
            vsubq_u8(vld1q_u8((const uint8_t *)at + 16 * i), vdupq_n_u8((uint8_t)low));
        parts[i] = vandq_u8(vcleq_u8(offset, vdupq_n_u8((uint8_t)(high - low))), bits);
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

#else
#define match_baseline match_portable
#endif
