/* Where the parts of one line of FRSS are. They are found by keyword, never by position. */
#pragma once

#include "parsers/frss/value.h"

#define FRSS_MARK "[FRSS]"

enum { FRSS_MOST_EXTRAS = 8 };

/* A part of the line. */
typedef struct {
    uint32_t from, size;
} LinePart;

/* Where the parts of a line are. Lines that differ only in their digits have the same layout. */
typedef struct {
    LinePart rank, label, values[FRSS_KEYS];
    unsigned keys; /* a bit for each that is there, with or without a value */
    bool final;
    bool repeats;  /* a key is there twice */
    uint32_t next; /* where the mark of a line that is spliced on ends, or 0 */
    uint32_t extra_count;
    struct {
        LinePart key, value;
    } extras[FRSS_MOST_EXTRAS];
} FrssLayout;

static inline LinePart line_part(Text line, Text part)
{
    return (LinePart){(uint32_t)(part.at - line.at), (uint32_t)part.size};
}

static inline Text line_part_text(Text line, LinePart part)
{
    return (Text){line.at + part.from, part.size};
}

/* Reads on from `from`, which is where a mark ends. */
void frss_split(Text line, size_t from, FrssLayout *layout);
/* The rank in a launcher's label, such as "3: " or "[1,3]<stdout>:", at the start of the line. */
LinePart frss_launcher_rank(Text line);
