/* Counters over time: their value in each of a window's equal parts, and how the lanes differ. */
#pragma once

#include "analysis/formula.h"
#include "trace/selection.h"

/* All values are NaN where no lane has one. That of an increase is its rate, per second. */
typedef struct {
    double mean; /* over the time of all lanes */
    double low, high;
    LaneId lowest, highest;
} CurvePoint;

typedef struct {
    Text name;
    bool is_rate;
    bool misread; /* a reading in the window is impossible, so none is to be trusted */
    Dimension dimension;
    size_t lanes;       /* that have it */
    double total;       /* of an increase */
    double growth;      /* of a level: the lanes' mean change per second, or NaN */
    CurvePoint *points; /* one for each part, and then one for the whole window */
    float *of_lanes;    /* as many values for each of the lanes that are kept apart */
} Curve;

typedef struct {
    const Selection *selection;
    Ids counters;
    const Formulas *formulas;
    size_t parts;
    size_t apart; /* so many of the first lanes get values of their own */
} CurveQuestion;

typedef struct {
    Curve *at; /* formulas first; counters of one name share a curve */
    size_t count;
} Curves;

/* The curves are in the arena. */
USE_RESULT bool counter_curves(const Trace *trace, const CurveQuestion *question, Curves *curves,
                               Arena *arena, Work *work, Error *error);
