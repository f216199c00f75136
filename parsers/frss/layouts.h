/* The layouts of the lines that one worker has seen. A job prints a few layouts a million times,
 * and finding one again is far quicker than splitting the line. */
#pragma once

#include "base/buffer.h"
#include "base/dict.h"
#include "parsers/frss/line.h"

typedef struct {
    Dict ids; /* by the line with every digit made 0 */
    ARRAY(FrssLayout) known;
    FrssLayout other;
    const FrssLayout *last;
    Buffer key; /* of the last */
} Layouts;

/* The line must be padded as for the scanner. The result lasts until the next call. */
const FrssLayout *layouts_find(Layouts *layouts, Text line, size_t mark_end);
void layouts_free(Layouts *layouts);
