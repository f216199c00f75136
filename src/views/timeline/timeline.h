/* The parts of the timeline: which rows it has, and what is in their cells. */
#pragma once

#include "views/view.h"

/* A band before it is drawn. */
typedef struct {
    BandKind kind;
    LaneId lane;
    Track *track;
    int depth;
    uint32_t first, count; /* of Timeline.tracks, if it stands for several lanes */
    bool summed;           /* it shows them together, and not the oddest of them */
    bool marks_events;
    char fold;
} Strip;

typedef struct {
    Scope *scope;
    Picture *picture;
    Ids types;        /* of states; empty means each lane's main type */
    TrackList tracks; /* the states of the selected lanes that have any */
    double *oddness;  /* for each of them: how unlike the others it spends the window */
    ARRAY(Strip) strips;
    uint8_t *wanted; /* by name, or NULL */
    Ids colouring;   /* counter types, if the colour is by a counter */
} Timeline;

/* Fills `strips`, and decides whether the picture is halved. */
USE_RESULT bool timeline_plan(Timeline *timeline);
/* Fills the cells of the picture's bands, which stand for the strips from picture->scroll on. */
void timeline_fill(const Timeline *timeline);
/* Adds the legend, with exact shares of the window, and fills `oddness`. */
void timeline_survey(Timeline *timeline);

/* A picture of nothing but counter tracks. */
void timeline_draw_curves(Scope *scope, const TrackList *tracks, Picture *picture);

extern const View TIMELINE_VIEW;
