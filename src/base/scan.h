/* The vector code that all parsers share. Text given to it needs SCAN_PADDING readable bytes on
 * both sides, as every block has. */
#pragma once

#include "base/digits.h"
#include "base/number.h"
#include "base/scanned.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SCAN_PADDING = 64 };

/* One way to do the inner loops. The best that the processor has is chosen at run time. */
typedef struct Scanner Scanner;

typedef struct {
    const Scanner *at[4];
    size_t count;
} Scanners;

/* Those that the processor can run, the best last. The first works everywhere. */
Scanners scan_all(void);
const Scanner *scan_best(void);

/* Replaces `ends` with the position of every newline. */
void scan_lines(const Scanner *scanner, Text text, Ids *ends);

/* Converts whole lines of decimal numbers between colons. */
void scan_numbers(const Scanner *scanner, Text text, NumberLines *numbers);
void scan_numbers_free(NumberLines *numbers);

/* For `count` lines from the one that begins at `start`. `ends` are their newlines. */
void scan_line_starts(const Scanner *scanner, const char *text, size_t start, const uint32_t *ends,
                      size_t count, int decimals, LineStart *starts);

/* Splits a short line at blanks. Returns 0 if it is long, or has a quote or a hash sign. */
enum { SCAN_MOST_WORDS = 128 };
size_t scan_words(const Scanner *scanner, Text line, Text words[SCAN_MOST_WORDS]);

/* How many newlines the text has. */
size_t scan_count_lines(const Scanner *scanner, Text text);

enum { SCAN_DEEPEST = 64 };

/* How far a pass through JSON's arrays and objects has come. It starts as zeros. */
typedef struct {
    uint64_t objects; /* a bit for each open bracket, the innermost lowest: whether it is a brace */
    uint32_t depth;
    bool in_string, is_escaped;
    bool is_mismatched, is_too_deep;
} Nesting;

/* For text that begins with a bracket, or goes on where the last ended. Returns the position after
 * the bracket that closes the first, or after a faulty one; or NULL if the text ends before. */
const char *scan_brackets(const Scanner *scanner, Text text, Nesting *nesting);

/* Short texts are not worth a call, so what follows takes the 16 bytes that any processor can. */
typedef uint8_t Sixteen __attribute__((vector_size(16)));
typedef int8_t SixteenFlags __attribute__((vector_size(16)));

static inline Sixteen scan_sixteen(const char *at)
{
    Sixteen bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* The index of the first flag that is set, or 16. */
static inline unsigned scan_first(SixteenFlags flags)
{
#ifdef __SSE2__
    return (unsigned)__builtin_ctz((unsigned)_mm_movemask_epi8((__m128i)flags) | 1U << 16);
#else
    uint64_t low = load64(&flags), high = load64((const char *)&flags + 8);
    return low    ? (unsigned)__builtin_ctzll(low) / 8
           : high ? 8 + (unsigned)__builtin_ctzll(high) / 8
                  : 16;
#endif
}

/* How many flags follow the last that is set, or 16. */
static inline unsigned scan_after_last(SixteenFlags flags)
{
#ifdef __SSE2__
    return (unsigned)__builtin_clz((unsigned)_mm_movemask_epi8((__m128i)flags) << 16 | 1U << 15);
#else
    uint64_t low = load64(&flags), high = load64((const char *)&flags + 8);
    return high  ? (unsigned)__builtin_clzll(high) / 8
           : low ? 8 + (unsigned)__builtin_clzll(low) / 8
                 : 16;
#endif
}

/* Goes back to just after a byte up to '#', as blanks and quotes are. */
static inline const char *scan_word_before(const char *end)
{
    for (;; end -= 16) {
        unsigned size = scan_after_last(scan_sixteen(end - 16) <= '#');
        if (size < 16)
            return end - size;
    }
}

/* Whether the bytes at `at` begin with the text. Both are padded. */
static inline bool scan_begins_with(const char *at, Text text)
{
    for (size_t done = 0;; done += 16) {
        unsigned same = scan_first(scan_sixteen(at + done) != scan_sixteen(text.at + done));
        if (done + same >= text.size)
            return true;
        if (same < 16)
            return false;
    }
}

enum { SCAN_SHORT = 64 };

/* Whether so many bytes, SCAN_SHORT at most, are the same. It reads SCAN_SHORT of both. */
static inline bool scan_same_short(const char *one, const char *other, size_t size)
{
    const SixteenFlags places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    SixteenFlags differ = {0};
#pragma GCC unroll 4
    for (int done = 0; done < SCAN_SHORT; done += 16)
        differ |= (scan_sixteen(one + done) != scan_sixteen(other + done)) &
                  (places < (int8_t)((int)size - done));
    return scan_first(differ) == 16;
}

/* The first quote, backslash or control character. The padding is of the last kind. */
static inline const char *scan_to_quote(const char *at)
{
    for (;; at += 16) {
        Sixteen bytes = scan_sixteen(at);
        unsigned first = scan_first((bytes == '"') | (bytes == '\\') | (bytes < ' '));
        if (first < 16)
            return at + first;
    }
}

/* The first byte that is no digit, point or minus sign. */
static inline const char *scan_past_number(const char *at)
{
    for (;; at += 16) {
        Sixteen bytes = scan_sixteen(at);
        unsigned first = scan_first((bytes - '-' > '9' - '-') | (bytes == '/'));
        if (first < 16)
            return at + first;
    }
}

/* Appends up to eight digits at `at` to the value and returns how many there were. */
static inline unsigned scan_digits(const char *at, uint64_t *value)
{
    uint64_t word = load64(at), offset = word ^ 0x3030303030303030;
    uint64_t others = ((offset + 0x7676767676767676) | offset) & 0x8080808080808080;
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    if (count)
        *value = *value * (uint64_t)POWER_OF_TEN[count] + digits_value(word << (64 - 8 * count));
    return count;
}

/* Reads the common spelling of a decimal, such as 12.345, and returns where it ends. Returns NULL
 * for anything longer than 18 digits. The caller checks what follows. */
static inline const char *scan_decimal(const char *at, int64_t *digits, int *decimals)
{
    uint64_t value = 0;
    unsigned whole = scan_digits(at, &value), fraction = 0;
    if (RARELY(whole == 8))
        whole += scan_digits(at + 8, &value);
    at += whole;
    if (*at == '.') {
        fraction = scan_digits(++at, &value);
        if (fraction == 8)
            fraction += scan_digits(at + 8, &value);
    }
    *digits = (int64_t)value;
    *decimals = (int)fraction;
    return whole && whole + fraction <= 18 ? at + fraction : NULL;
}
