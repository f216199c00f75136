/* The colours of names, series and heat, which are the same in every picture and table. */
#pragma once

#include "trace/trace.h"

/* Set in the colours of states in which nothing happens. No one colour is dim both on dark and on
 * light paper, so a painter lets most of the paper show through such a colour. */
enum { FAINT_COLOUR = 1 << 28 };
/* For "others", and for time in which nothing happens. */
enum { GREY_COLOUR = HAS_COLOUR | 0x8a8a8a };

/* What a colour says before its name is read. 0 is none yet. */
typedef enum {
    TONE_WORK = 1, /* calm */
    TONE_WAITING,  /* loud; also for overheads */
    TONE_NOTHING,  /* faint */
    TONE_PLAIN,    /* the trace does not say */
} Tone;

/* As far as the name's own role tells. */
Tone tone_of_role(const Trace *trace, Name name);

/* These two are as palette.h has last given them. */

static inline Tone tone_of_name(const Trace *trace, Name name)
{
    const Cache *cache = trace->cache;
    return name < cache->looks.count && cache->looks.at[name].tone
               ? (Tone)cache->looks.at[name].tone
           : name ? tone_of_role(trace, name)
                  : TONE_NOTHING;
}

Colour colour_of_name(const Trace *trace, Name name);

size_t tone_colour_count(Tone tone);
Colour colour_of_tone(Tone tone, size_t index);
/* Whether it has that tone, and can be seen on dark and on light paper. */
bool colour_suits(Colour colour, Tone tone);
bool colours_are_alike(Colour a, Colour b);
/* From `from` at 0 to `to` at 1. */
Colour colour_between(Colour from, Colour to, double part);
/* Of a palette that colour-blind people can tell apart. */
Colour colour_of_series(size_t index);
/* Of a change in a cost: one for a loss, and one for a gain. */
Colour colour_of_change(double change);
Colour colour_of_heat(double level);
/* Whether dark text reads better on it than light text. */
bool colour_is_light(Colour colour);
