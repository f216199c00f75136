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
    bool summed;           /* it shows them together, and not one of them */
    bool marks_events;
    char fold;
} PlannedBand;

enum { MIX_PARTS = 8 };

/* A lane's shares of the window: in each of the legend's first names, and last in all others. */
typedef struct {
    float of[MIX_PARTS];
} Mix;

typedef struct {
    Scope *scope;
    Picture *picture;
    Ids types;        /* of states; empty means each lane's main type */
    TrackList tracks; /* the states of the selected lanes that have any */
    ARRAY(PlannedBand) planned;
    uint8_t *wanted; /* by name, or NULL */
    bool sifted;     /* the tracks have only the states that pass --where */
    int order;       /* of the lanes by their useful share: 1 rising, -1 falling, 0 none */
    Name main_type;  /* of the tracks, for which the legend has figures */
    size_t major;    /* so many names of the legend are listed even if no cell shows them */
    bool has_work;   /* some state in the window is computing */

    /* By lane */
    double *oddness; /* how unlike the others it spends the window */
    Mix *mixes;
    uint8_t *blank; /* it has nothing to draw, and so has no band */
    float *useful;  /* its share of the window, or NaN; NULL if no lane has one */
    size_t blanks;
    uint32_t top_depth; /* in the tree, of the first level that has rows */
} Timeline;

/* Whether something that takes a pass over the trace may be had. If it is not `known` yet, a quick
 * picture goes without it. */
static inline bool timeline_affords(const Timeline *timeline, bool known)
{
    timeline->picture->unfinished |= !known && timeline->scope->quick;
    return known || !timeline->scope->quick;
}

/* The rows that the bands may take. */
static inline size_t timeline_rows(const Timeline *timeline)
{
    const Picture *picture = timeline->picture;
    size_t ruler = picture->vector ? 0 : picture->iteration_rows;
    return MAX(picture->height, ruler + 1) - ruler;
}

/* The name for the time between a track's states, or NO_NAME. */
static inline Name timeline_gap(const Timeline *timeline, const Track *track)
{
    return timeline->sifted ? NO_NAME : trace_type(timeline->scope->trace, track->type)->gap;
}

/* The name of the time in no state takes its place, and a filter may leave NO_NAME. */
static inline Name timeline_name(const Timeline *timeline, Name gap, Name name)
{
    name = name ? name : gap;
    return !timeline->wanted || timeline->wanted[name] ? name : NO_NAME;
}

static inline void timeline_add_note(const Timeline *timeline, Text note)
{
    Picture *picture = timeline->picture;
    picture->note = picture->note.size ? text_format(&picture->arena, "%.*s %.*s",
                                                     WHOLE(picture->note), WHOLE(note))
                                       : note;
}
