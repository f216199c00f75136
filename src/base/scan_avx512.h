/* Conversion of digits with AVX-512, which can move any byte of a vector to any place. Only scan.c
 * includes this. */
#pragma once

#include "base/scan.h"

#include <immintrin.h>

#define AVX512 \
    __attribute__((target("avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,bmi,bmi2,popcnt")))
#define AVX512_INLINE AVX512 __attribute__((always_inline)) static inline

static inline bool avx512_is_there(void)
{
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2");
}

/* Byte i is i. */
AVX512_INLINE __m512i byte_places(void)
{
    return _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928,
                            0x2726252423222120, 0x1f1e1d1c1b1a1918, 0x1716151413121110,
                            0x0f0e0d0c0b0a0908, 0x0706050403020100);
}

AVX512_INLINE uint64_t match_avx512(const char *at, char low, char high)
{
    if (low == high)
        return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(at), _mm512_set1_epi8(low));
    __m512i offset = _mm512_sub_epi8(_mm512_loadu_si512(at), _mm512_set1_epi8(low));
    return _mm512_cmple_epu8_mask(offset, _mm512_set1_epi8((char)(high - low)));
}

/* 64 bytes of text with the 64 before them, both less '0', and the fields that end in them. Places
 * count from the start of the earlier bytes. */
typedef struct {
    __m512i earlier, bytes;
    __m512i ends, before; /* for each field: its delimiter, and the one before it */
} Stride;

/* Takes two groups of four digits from each of eight fields. `back` says how far before a field's
 * end each digit lies. */
AVX512_INLINE __m512i take_fours(const Stride *stride, __m512i ends, __m512i before, int64_t back)
{
    __m512i places = _mm512_sub_epi8(ends, _mm512_set1_epi64(back));
    __m512i digits = _mm512_maskz_permutex2var_epi8(_mm512_cmpgt_epi8_mask(places, before),
                                                    stride->earlier, places, stride->bytes);
    return _mm512_madd_epi16(_mm512_maddubs_epi16(digits, _mm512_set1_epi16(0x010a)),
                             _mm512_set1_epi32(0x00010064));
}

/* Converts up to 16 digits of each of eight fields, from the `first` of the stride on. */
AVX512_INLINE void convert_eight(const Stride *stride, size_t first, uint64_t *values)
{
    __m512i fields =
        _mm512_add_epi8(_mm512_and_si512(_mm512_srli_epi16(byte_places(), 3), _mm512_set1_epi8(7)),
                        _mm512_set1_epi8((char)first));
    __m512i ends = _mm512_permutexvar_epi8(fields, stride->ends),
            before = _mm512_permutexvar_epi8(fields, stride->before);
    __m512i first_and_third = take_fours(stride, ends, before, 0x050607080d0e0f10),
            second_and_last = take_fours(stride, ends, before, 0x01020304090a0b0c);
    __m512i eights =
        _mm512_madd_epi16(_mm512_or_si512(first_and_third, _mm512_slli_epi32(second_and_last, 16)),
                          _mm512_set1_epi32(0x00010000 + 10000));
    _mm512_storeu_si512(values + first,
                        _mm512_add_epi64(_mm512_mul_epu32(eights, _mm512_set1_epi64(100000000)),
                                         _mm512_srli_epi64(eights, 32)));
}

/* The most that a stride has if none is empty. */
enum { STRIDE_FIELDS = 32 };

/* It may write values past the last, up to STRIDE_FIELDS. */
AVX512_INLINE void convert_stride(const Stride *stride, size_t count, uint64_t *values)
{
    convert_eight(stride, 0, values);
    convert_eight(stride, 8, values);
    if (count > 16)
        convert_eight(stride, 16, values);
    if (RARELY(count > 24))
        convert_eight(stride, 24, values);
}

/* Moves on to the next 64 bytes, and returns a bit for each of their fields that is empty or has
 * more than 16 digits. `last` is the place of the delimiter before them. */
AVX512_INLINE uint64_t advance_stride(Stride *stride, const char *at, uint64_t delimiters, int last)
{
    __m512i places = byte_places(), one = _mm512_set1_epi8(1);
    stride->earlier = stride->bytes;
    stride->bytes = _mm512_sub_epi8(_mm512_loadu_si512(at), _mm512_set1_epi8('0'));
    stride->ends = _mm512_mask_compress_epi8(places, delimiters,
                                             _mm512_add_epi8(places, _mm512_set1_epi8(64)));
    stride->before = _mm512_mask_permutexvar_epi8(_mm512_set1_epi8((char)last), ~(uint64_t)1,
                                                  _mm512_sub_epi8(places, one), stride->ends);
    __m512i sizes = _mm512_sub_epi8(_mm512_sub_epi8(stride->ends, stride->before), one);
    return _bzhi_u64(_mm512_cmpgt_epu8_mask(_mm512_sub_epi8(sizes, one), _mm512_set1_epi8(15)),
                     (unsigned)__builtin_popcountll(delimiters));
}

/* The value of a decimal of up to 16 digits, which lies after `gap` and before `end` in the first
 * 32 bytes of the line. */
AVX512_INLINE uint64_t decimal_avx512(const char *line, size_t gap, size_t end, size_t decimals)
{
    __m128i slots = _mm512_castsi512_si128(byte_places());
    /* A comparison gives -1, so the digits before the point are taken from one place earlier. */
    __m128i places = _mm_add_epi8(
        _mm_add_epi8(slots, _mm_cmplt_epi8(slots, _mm_set1_epi8((char)(16 - decimals)))),
        _mm_set1_epi8((char)(end - 16)));
    __m256i bytes = _mm256_and_si256(_mm256_loadu_si256((const void *)line), _mm256_set1_epi8(15));
    __m128i digits = _mm256_castsi256_si128(
        _mm256_maskz_permutexvar_epi8(_mm_cmpgt_epi8_mask(places, _mm_set1_epi8((char)gap)),
                                      _mm256_zextsi128_si256(places), bytes));
    __m128i fours = _mm_madd_epi16(_mm_maddubs_epi16(digits, _mm_set1_epi16(0x010a)),
                                   _mm_set1_epi32(0x00010064));
    uint64_t eights = (uint64_t)_mm_cvtsi128_si64(
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(0x00010000 + 10000)));
    return (eights & UINT32_MAX) * 100000000 + (eights >> 32);
}
