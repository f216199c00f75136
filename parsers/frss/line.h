/* Where the parts of one line of FRSS are. They are found by keyword, never by position. */
#pragma once

#include "parsers/frss/value.h"

#define FRSS_MARK "[FRSS]"

enum { FRSS_MOST_EXTRAS = 8 };

/* A part of the line. */
typedef struct {
    uint32_t from, size;
} Span;

/* It does not depend on which digits the line has, so lines that differ only in those share it. */
typedef struct {
    Span rank, label, values[FRSS_KEYS];
    unsigned keys; /* a bit for each that is there, with or without a value */
    bool final;
    bool repeats;  /* a key is there twice */
    uint32_t next; /* where the mark of a line that is spliced on ends, or 0 */
    uint32_t extra_count;
    struct {
        Span key, value;
    } extras[FRSS_MOST_EXTRAS];
} FrssShape;

static inline Span span_of(Text line, Text part)
{
    return (Span){(uint32_t)(part.at - line.at), (uint32_t)part.size};
}

static inline Text span_text(Text line, Span span)
{
    return (Text){line.at + span.from, span.size};
}

/* Reads on from `from`, which is where a mark ends. */
void frss_split(Text line, size_t from, FrssShape *shape);
/* The rank in a launcher's label, such as "3: " or "[1,3]<stdout>:", at the start of the line. */
Span frss_launcher_rank(Text line);
