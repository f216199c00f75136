/* The shapes of the lines that one worker has seen. A job prints a few shapes a million times, and
 * finding one again is far quicker than splitting the line. */
#pragma once

#include "base/buffer.h"
#include "base/dict.h"
#include "parsers/frss/line.h"

typedef struct {
    Dict ids; /* by the line with every digit made 0 */
    ARRAY(FrssShape) known;
    FrssShape other;
    const FrssShape *last;
    Buffer key; /* of the last */
} Shapes;

/* The line must be padded as for the scanner. The result lasts until the next call. */
const FrssShape *shapes_find(Shapes *shapes, Text line, size_t mark_end);
void shapes_free(Shapes *shapes);
