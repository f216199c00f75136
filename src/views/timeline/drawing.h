/* A timeline while it is being drawn: what is chosen, and which bands it is to have. */
#pragma once

#include "views/picture.h"

/* A band before it is drawn. */
typedef struct {
    BandKind kind;
    LaneId lane;
    Track *track;
    int depth;             /* of the states shown, or -1 for the innermost */
    uint32_t first, count; /* of Timeline.tracks, if it stands for several lanes */
    bool summed;           /* it shows them together, and not the oddest of them */
    bool marks_events;
    char fold;
} PlannedBand;

typedef struct {
    Scope *scope;
    Picture *picture;
    Ids types;        /* of states; empty means each lane's main type */
    TrackList tracks; /* the states of the selected lanes that have any */
    double *oddness;  /* for each of them: how unlike the others it spends the window */
    ARRAY(PlannedBand) planned;
    uint8_t *wanted; /* by name, or NULL */
    Ids colouring;   /* counter types, if the colour is by a counter */
} Timeline;
