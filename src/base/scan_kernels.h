/* What differs between processors: comparing 64 bytes, and converting digits. Only scan.c
 * includes this. */
#pragma once

#include "base/scan.h"

/* Bit i is set if byte i of 64 lies between `low` and `high`. */
typedef uint64_t Matcher(const char *at, char low, char high);
/* Converts the fields that end at ends[0..count), given ends[-1].
 * Returns whether any has 16 digits or more, whose value may be wrong. */
typedef bool Converter(const char *text, const uint32_t *ends, size_t count, uint64_t *values);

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

static inline bool convert_portable(const char *text, const uint32_t *ends, size_t count,
                                    uint64_t *values)
{
    bool any_long = false;
    for (size_t i = 0; i < count; i++, ends++) {
        uint32_t size = ends[0] - ends[-1] - 1;
        const char *end = text + ends[0];
        const uint8_t *keep = KEEP_LAST + MIN(size, 16);
        values[i] = scan_eight_digits(load64(end - 8) & load64(keep + 8));
        if (size > 8)
            values[i] += scan_eight_digits(load64(end - 16) & load64(keep)) * 100000000;
        any_long |= size > 15;
    }
    return any_long;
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

/* The fields that end at ends[0] and ends[2], as four groups of four digits each. */
AVX2 static inline __m256i digit_groups(const char *text, const uint32_t *ends, uint32_t *sizes)
{
    uint32_t first = ends[0] - ends[-1] - 1, second = ends[2] - ends[1] - 1;
    *sizes |= first | second;
    __m256i digits = _mm256_loadu2_m128i((const void *)(text + ends[2] - 16),
                                         (const void *)(text + ends[0] - 16));
    __m256i keep = _mm256_loadu2_m128i((const void *)(KEEP_LAST + (second & 15)),
                                       (const void *)(KEEP_LAST + (first & 15)));
    __m256i pairs = _mm256_maddubs_epi16(_mm256_and_si256(digits, keep), _mm256_set1_epi16(0x010a));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(0x00010064));
}

AVX2 static inline bool convert_avx2(const char *text, const uint32_t *ends, size_t count,
                                     uint64_t *values)
{
    uint32_t sizes = 0;
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        __m256i fours = _mm256_packus_epi32(digit_groups(text, ends + i, &sizes),
                                            digit_groups(text, ends + i + 1, &sizes));
        __m256i eights = _mm256_madd_epi16(fours, _mm256_set1_epi32(0x00012710));
        __m256i high = _mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000));
        _mm256_storeu_si256((void *)(values + i),
                            _mm256_add_epi64(high, _mm256_srli_epi64(eights, 32)));
    }
    return convert_portable(text, ends + i, count - i, values + i) || sizes > 15;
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
