#include "base/scan_avx512.h"

#ifdef SCAN_AVX512

#include <immintrin.h>

#define AVX512 \
    __attribute__((target("avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vbmi,avx512vbmi2," \
                          "bmi,bmi2,popcnt")))
#define AVX512_INLINE AVX512 __attribute__((always_inline)) static inline

/* Every processor with these has the others too. */
bool avx512_is_there(void)
{
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
           __builtin_cpu_supports("avx512vbmi2");
}

/* Byte i is i. */
AVX512_INLINE __m512i byte_places(void)
{
    return _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928,
                            0x2726252423222120, 0x1f1e1d1c1b1a1918, 0x1716151413121110,
                            0x0f0e0d0c0b0a0908, 0x0706050403020100);
}

AVX512_INLINE uint64_t match(const char *at, char low, char high)
{
    if (low == high)
        return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(at), _mm512_set1_epi8(low));
    __m512i offset = _mm512_sub_epi8(_mm512_loadu_si512(at), _mm512_set1_epi8(low));
    return _mm512_cmple_epu8_mask(offset, _mm512_set1_epi8((char)(high - low)));
}

/* Converts each four digits. */
AVX512_INLINE __m512i in_fours(__m512i digits)
{
    return _mm512_madd_epi16(_mm512_maddubs_epi16(digits, _mm512_set1_epi16(0x010a)),
                             _mm512_set1_epi32(0x00010064));
}

/* Joins each four of those, which have been narrowed to 16 bits. */
AVX512_INLINE __m512i in_sixteens(__m512i fours)
{
    __m512i eights = _mm512_madd_epi16(fours, _mm512_set1_epi32(0x00010000 + 10000));
    return _mm512_add_epi64(_mm512_mul_epu32(eights, _mm512_set1_epi64(100000000)),
                            _mm512_srli_epi64(eights, 32));
}

/* Lines */

AVX512 void avx512_lines(Text text, Ids *ends)
{
    enum { BYTES_AT_ONCE = 4096, ENDS_AT_ONCE = 8 };
    ends->count = 0;
    for (size_t at = 0; at < text.size;) {
        RESERVE(*ends, BYTES_AT_ONCE + 64);
        uint32_t *out = ends->at + ends->count;
        for (size_t stop = MIN(text.size, at + BYTES_AT_ONCE); at < stop; at += 64) {
            uint64_t newlines = match(text.at + at, '\n', '\n') & scan_valid_bits(text.size - at);
            __m512i places = _mm512_maskz_compress_epi8(newlines, byte_places());
            size_t count = (size_t)__builtin_popcountll(newlines), done = 0;
            do {
                _mm256_storeu_si256(
                    (void *)(out + done),
                    _mm256_add_epi32(_mm256_cvtepu8_epi32(_mm512_castsi512_si128(places)),
                                     _mm256_set1_epi32((int)at)));
                places = _mm512_alignr_epi64(places, places, 1);
                done += ENDS_AT_ONCE;
            } while (RARELY(done < count));
            out += count;
        }
        ends->count = (size_t)(out - ends->at);
    }
}

/* Numbers between colons */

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
    return in_fours(_mm512_maskz_permutex2var_epi8(_mm512_cmpgt_epi8_mask(places, before),
                                                   stride->earlier, places, stride->bytes));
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
    _mm512_storeu_si512(
        values + first,
        in_sixteens(_mm512_or_si512(first_and_third, _mm512_slli_epi32(second_and_last, 16))));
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

/* Most strides have no more lines than this, and a branch for each would be mispredicted. */
enum { LINES_AT_ONCE = 3 };

AVX512_INLINE NumberLine *put_lines(NumberLine *line, uint64_t newlines, uint64_t delimiters,
                                    size_t fields, size_t at)
{
    NumberLine *end = line + __builtin_popcountll(newlines);
    do {
#pragma GCC unroll 3
        for (size_t i = 0; i < LINES_AT_ONCE; i++, newlines &= newlines - 1)
            *line++ = (NumberLine){(uint32_t)fields + (uint32_t)__builtin_popcountll(
                                                          delimiters & (newlines ^ (newlines - 1))),
                                   (uint32_t)at + (uint32_t)_tzcnt_u64(newlines)};
    } while (newlines);
    return end;
}

AVX512 bool avx512_regular_numbers(Text text, NumberLines *numbers)
{
    numbers->values.count = numbers->lines.count = 0;
    RESERVE(numbers->values, text.size / 2 + STRIDE_FIELDS);
    RESERVE(numbers->lines, text.size / 2 + LINES_AT_ONCE);
    uint64_t *values = numbers->values.at;
    NumberLine *line = numbers->lines.at;
    Stride stride = {0};
    size_t fields = 0, count = 0;
    int last = 63;
    for (size_t at = 0; at < text.size; at += 64) {
        uint64_t valid = scan_valid_bits(text.size - at),
                 newlines = match(text.at + at, '\n', '\n') & valid,
                 delimiters = (match(text.at + at, ':', ':') & valid) | newlines,
                 odd = ~(match(text.at + at, '0', ':') | newlines) & valid;
        Stride previous = stride;
        if (RARELY((odd | advance_stride(&stride, text.at + at, delimiters, last)) || !delimiters))
            return false;
        /* One stride behind, so that the processor has two things to do at once. */
        convert_stride(&previous, count, values + fields - count);
        count = (size_t)__builtin_popcountll(delimiters);
        line = put_lines(line, newlines, delimiters, fields, at);
        fields += count;
        last = 63 - __builtin_clzll(delimiters);
    }
    convert_stride(&stride, count, values + fields - count);
    numbers->values.count = fields;
    numbers->lines.count = (size_t)(line - numbers->lines.at);
    return true;
}

/* The starts of lines */

enum { STARTS_AT_ONCE = 16, START_BYTES = 32 };

/* The first START_BYTES of some lines. A mask has a bit for each of those. */
typedef struct {
    __m512i digits[STARTS_AT_ONCE / 2]; /* the bytes less '0', two lines in each */
    uint32_t others[STARTS_AT_ONCE], points[STARTS_AT_ONCE], blanks[STARTS_AT_ONCE];
    uint32_t from[STARTS_AT_ONCE], to[STARTS_AT_ONCE]; /* where the digits are, and are to go */
    uint32_t word_ends[STARTS_AT_ONCE], decimal_ends[STARTS_AT_ONCE];
} Starts;

AVX512_INLINE void load_two(Starts *starts, size_t place, const char *one, const char *other)
{
    __m512i bytes =
                _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu_si256((const void *)one)),
                                   _mm256_loadu_si256((const void *)other), 1),
            digits = _mm512_sub_epi8(bytes, _mm512_set1_epi8('0'));
    starts->digits[place / 2] = digits;
    store64(starts->others + place, _mm512_cmpgt_epu8_mask(digits, _mm512_set1_epi8(9)));
    store64(starts->points + place, _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('.')));
    store64(starts->blanks + place, _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(' ')) |
                                        _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\t')));
}

/* Clears the lowest bit of each mask, and returns those bits. */
AVX512_INLINE __m512i take_lowest(__m512i *masks)
{
    __m512i lowest = _mm512_and_si512(*masks, _mm512_sub_epi32(_mm512_setzero_si512(), *masks));
    *masks = _mm512_xor_si512(*masks, lowest);
    return lowest;
}

AVX512_INLINE __m512i place_of(__m512i bits)
{
    return _mm512_sub_epi32(_mm512_set1_epi32(31), _mm512_lzcnt_epi32(bits));
}

/* The first three bytes that are no digits must be a blank, a point, and the decimal's end. */
AVX512_INLINE void find_decimals(Starts *starts, size_t decimals)
{
    __m512i others = _mm512_or_si512(_mm512_loadu_si512(starts->others),
                                     _mm512_set1_epi32((int)(UINT32_MAX << SCAN_LONGEST_START)));
    __m512i gap = take_lowest(&others), point = take_lowest(&others), end = take_lowest(&others);
    __m512i whole =
        _mm512_sub_epi32(_mm512_sub_epi32(place_of(point), place_of(gap)), _mm512_set1_epi32(1));
    __mmask16 sound = _mm512_test_epi32_mask(gap, _mm512_loadu_si512(starts->blanks)) &
                      _mm512_test_epi32_mask(point, _mm512_loadu_si512(starts->points)) &
                      _mm512_cmpeq_epi32_mask(
                          end, _mm512_sllv_epi32(point, _mm512_set1_epi32((int)decimals + 1))) &
                      _mm512_cmplt_epu32_mask(end, _mm512_set1_epi32(1 << SCAN_LONGEST_START)) &
                      _mm512_cmplt_epu32_mask(_mm512_sub_epi32(whole, _mm512_set1_epi32(1)),
                                              _mm512_set1_epi32((int)MIN(18 - decimals, 8)));
    __m512i unused = _mm512_sub_epi32(_mm512_set1_epi32(START_BYTES - (int)decimals), whole);
    _mm512_storeu_si512(
        starts->from,
        _mm512_maskz_xor_epi32(sound, _mm512_sub_epi32(end, _mm512_add_epi32(gap, gap)), point));
    _mm512_storeu_si512(starts->to, _mm512_maskz_sllv_epi32(sound, _mm512_set1_epi32(-1), unused));
    _mm512_storeu_si512(starts->word_ends, place_of(gap));
    _mm512_storeu_si512(starts->decimal_ends, _mm512_maskz_mov_epi32(sound, place_of(end)));
}

/* Moves the digits of two lines to the ends of their halves, and converts them in fours. */
AVX512_INLINE __m512i align_two(const Starts *starts, size_t place)
{
    return in_fours(_mm512_maskz_expand_epi8(
        load64(starts->to + place),
        _mm512_maskz_compress_epi8(load64(starts->from + place), starts->digits[place / 2])));
}

/* Gives four LineStarts. */
AVX512_INLINE __m512i convert_four(const Starts *starts, size_t place)
{
    __m512i halves =
        in_sixteens(_mm512_packus_epi32(align_two(starts, place), align_two(starts, place + 2)));
    __m512i high = _mm512_permutexvar_epi64(_mm512_set_epi64(0, 5, 0, 1, 0, 4, 0, 0), halves),
            low = _mm512_permutexvar_epi64(_mm512_set_epi64(0, 7, 0, 3, 0, 6, 0, 2), halves);
    __m512i four =
        _mm512_add_epi64(_mm512_mullo_epi64(high, _mm512_set1_epi64(10000000000000000)), low);
    four = _mm512_mask_expandloadu_epi32(four, 0x4444, starts->word_ends + place);
    return _mm512_mask_expandloadu_epi32(four, 0x8888, starts->decimal_ends + place);
}

AVX512 void avx512_starts(const char *line, const char *text, const uint32_t *ends, size_t count,
                          size_t decimals, LineStart *starts)
{
    _Static_assert(sizeof(LineStart) == 16, "four fill a vector");
    for (size_t first = 0; first < count; first += STARTS_AT_ONCE) {
        Starts some;
        /* Past the last line, it reads the text after that again. */
#pragma GCC unroll 8
        for (size_t i = 0; i < STARTS_AT_ONCE; i += 2) {
            load_two(&some, i, line, text + ends[MIN(first + i, count - 1)] + 1);
            line = text + ends[MIN(first + i + 1, count - 1)] + 1;
        }
        find_decimals(&some, decimals);
        for (size_t i = 0; i < STARTS_AT_ONCE && first + i < count; i += 4)
            _mm512_mask_storeu_epi64(starts + first + i,
                                     (__mmask8)scan_valid_bits(2 * (count - first - i)),
                                     convert_four(&some, i));
    }
}

#endif
