/* The lanes of a timeline as characters. They have one column in each character. */
#pragma once

#include "export/letters.h"

/* A faint colour is the terminal's own, which is 0, with a little grey if that is known. */
Colour paint_lane_colour(const Canvas *canvas, Colour colour);
/* Whether even lanes of one row are to have gaps between them. */
bool paint_lanes_are_calm(const Picture *picture);
void paint_lane(Canvas *canvas, size_t y, const Picture *picture, Letters *letters,
                const Band *band, bool calm);
/* Two lanes in one row. `lower` may be NULL. */
void paint_lane_pair(Canvas *canvas, size_t y, const Picture *picture, const Band *upper,
                     const Band *lower);
/* Writes on the lane the names that are worth a word. `ground_named` says whether a lane above has
 * had the commonest written on it. */
void paint_lane_names(Canvas *canvas, size_t y, const Picture *picture, const Band *band,
                      bool *ground_named);
/* The row of a band that has its words. */
static inline size_t paint_lane_middle(const Band *band)
{
    return band->height / 2;
}
