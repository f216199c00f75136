/* What a scanner finds in lines, and what all scanners share; see scan.h. */
#pragma once

#include "base/text.h"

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

/* The start of a line that is a number, one blank, and a decimal with a known number of decimals.
 */
typedef struct {
    int64_t digits;
    uint32_t word_end;
    uint32_t decimal_end; /* 0 if the line does not begin like that */
} LineStart;

/* A start must end before so many bytes, which leaves three bits of a 32-bit mask as stops. */
enum { SCAN_LONGEST_START = 29 };

/* A bit for each of the next 64 bytes, if only so many are left. */
static inline uint64_t scan_valid_bits(size_t left)
{
    return left >= 64 ? UINT64_MAX : ((uint64_t)1 << left) - 1;
}
