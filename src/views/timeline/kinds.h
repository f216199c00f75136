/* Sorts lanes into a few kinds by how they spend the window, so that rows which each stand for many
 * lanes show every kind between them. */
#pragma once

#include "views/timeline/drawing.h"

enum { MOST_KINDS = 8 };

typedef struct {
    const Timeline *timeline;
    size_t rows;
    uint8_t *of_track;
    size_t lanes[MOST_KINDS], shown[MOST_KINDS];
} Kinds;

/* Of the timeline's tracks, in their present order, for so many rows. */
Kinds kinds_find(const Timeline *timeline, size_t rows);
/* Which of these tracks the next row shows. */
size_t kinds_choose(Kinds *kinds, size_t first, size_t end);
void kinds_free(Kinds *kinds);
