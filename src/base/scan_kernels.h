/* What differs between processors: comparing 64 bytes, and converting digits. Only scan.c
 * includes this. */
#pragma once

#include "base/digits.h"
#include "base/number.h"

/* Bit i is set if byte i of 64 lies between `low` and `high`. */
typedef uint64_t Matcher(const char *at, char low, char high);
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

AVX2 static inline bool convert_avx2(const char *text, const uint32_t *ends, size_t count,
                                     uint64_t *values)
{
    bool any_long = false;
    for (; count >= 64; count -= 64, ends += 64, values += 64) {
        uint64_t longer = 0;
#pragma GCC unroll 16
        for (size_t i = 0; i < 64; i += 4)
            longer |= convert_four(text, ends + i, values + i) << i;
        for (; longer; longer &= longer - 1)
            any_long |= add_high_digits(text, ends + __builtin_ctzll(longer),
                                        values + __builtin_ctzll(longer));
    }
    return convert_portable(text, ends, count, values) || any_long;
}

/* The whole part goes in the upper half of a vector, and the decimals in the lower. */
AVX2 static inline uint64_t decimal_avx2(const char *point, size_t whole, const char *end,
                                         size_t decimals)
{
    __m256i digits =
        _mm256_and_si256(_mm256_loadu2_m128i((const void *)(point - 16), (const void *)(end - 16)),
                         _mm256_loadu2_m128i((const void *)(KEEP_LAST + whole),
                                             (const void *)(KEEP_LAST + decimals)));
    __m256i fours = fours_of(digits);
    __m256i eights =
        _mm256_madd_epi16(_mm256_packus_epi32(fours, fours), _mm256_set1_epi32(0x00012710));
    uint64_t after = (uint64_t)_mm256_extract_epi64(eights, 0);
    return (uint32_t)_mm256_extract_epi32(eights, 5) * (uint64_t)POWER_OF_TEN[decimals] +
           (after & UINT32_MAX) * 100000000 + (after >> 32);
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
