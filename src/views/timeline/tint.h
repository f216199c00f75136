/* Colours bursts by a number: their duration, a counter or a field. */
#pragma once

#include "views/timeline/drawing.h"

typedef enum { TINT_NONE, TINT_DURATION, TINT_COUNTER, TINT_FIELD } TintKind;

typedef struct {
    TintKind kind;
    const char *title;
    Ids counters; /* a lane has one of these types */
    Name field;
    bool bursts_only; /* else the window has none, and any state is coloured */
} Tint;

/* Reads --color-by. The tint is the picture's `own`. */
USE_RESULT bool tint_choose(Timeline *timeline);
/* Gives the slices, which are filled already, their colours, and the picture its scale. */
void tint_apply(const Timeline *timeline);
/* Adds the value at that time, such as ", ipc 1.52", if the picture is tinted and there is one. */
void tint_describe(const Picture *picture, const Band *band, Time time, Buffer *text);
