/* The vector code that all parsers share. Text given to it needs SCAN_PADDING readable bytes on
 * both sides, as every block has. */
#pragma once

#include "base/digits.h"
#include "base/number.h"

enum { SCAN_PADDING = 64 };

/* One way to do the inner loops. The best that the processor has is chosen at run time. */
typedef struct Scanner Scanner;

const Scanner *scan_best(void);
/* Works everywhere, and is the reference for the others. */
const Scanner *scan_portable(void);

/* Replaces `ends` with the position of every newline. */
void scan_lines(const Scanner *scanner, Text text, Ids *ends);

typedef struct {
    uint32_t fields_end; /* index after the line's last value */
    uint32_t text_end;   /* position of its newline */
    bool irregular;      /* more than digits and single colons, so its values are not valid */
} NumberLine;

typedef struct {
    ARRAY(uint64_t) values;
    ARRAY(NumberLine) lines;
    Ids ends;
} NumberLines;

/* Converts whole lines of decimal numbers between colons. */
void scan_numbers(const Scanner *scanner, Text text, NumberLines *numbers);
void scan_numbers_free(NumberLines *numbers);

/* The start of a line that is a number, one blank, and a decimal with a known number of decimals.
 */
typedef struct {
    int64_t digits;
    uint32_t word_end;
    uint32_t decimal_end; /* 0 if the line does not begin like that */
} LineStart;

/* For `count` lines from the one that begins at `start`. `ends` are their newlines. */
void scan_line_starts(const Scanner *scanner, const char *text, size_t start, const uint32_t *ends,
                      size_t count, int decimals, LineStart *starts);

/* Splits a short line at blanks. Returns 0 if it is long, or has a quote or a hash sign. */
enum { SCAN_MOST_WORDS = 128 };
size_t scan_words(const Scanner *scanner, Text line, Text words[SCAN_MOST_WORDS]);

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
