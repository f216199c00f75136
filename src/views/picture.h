/* A picture is a stack of bands over one horizontal axis. A view fills it in, and it is painted as
 * characters, as pixels or as SVG. */
#pragma once

#include "query/cell.h"
#include "views/colour.h"
#include "views/scope.h"

typedef enum {
    BAND_STATES, /* `slices`: a lane of the timeline */
    BAND_NAMES,  /* `names`: one for each column */
    BAND_HEAT,   /* `levels` as colours */
    BAND_AREA,   /* `levels` as heights, filled */
    BAND_LINE,   /* `levels` as a line */
    BAND_BAR,    /* `value` along the axis, with an interval from `low` to `high` if they differ */
    BAND_EMPTY,  /* only a label */
} BandKind;

enum {
    MARK_EVENT = 1,
    MARK_PATH = 2,
    MARK_START = 4, /* of a new box */
    MARK_OPEN = 8   /* the lane ends here, in a call that never returns */
};

/* One column of a lane of the timeline. It is filled with `colour`, and then has one of two things
 * in `other_colour`, or neither:
 * - if `edge` is not 0, all that lies to the right of that part of its width;
 * - if `share` is not 0, a bar that rises from the bottom to that part of its height. A painter
 *   makes the bar at least one step high, and leaves at least one step above it.
 * A colour of 0 is the paper. MARK_START in the band's marks says that a state begins here, after
 * one of the same name, and that both are wide enough for a border between them. */
typedef struct {
    Name name, other; /* NO_NAME where there is no state */
    Colour colour, other_colour;
    float edge, share;
} Slice;

/* A part of a stacked bar, or a frame of a flame graph. */
typedef struct {
    double from, to; /* from 0 to 1 */
    Colour colour;
    Text label;      /* inside it, where it fits */
    Text details[2]; /* below that, in a band that is tall enough */
    char letter;     /* fills it where colours cannot tell it from others */
    uint32_t id;     /* for the view */
} Box;

typedef struct {
    BandKind kind;
    Text label;
    Text figure; /* at the right of the gutter, such as a lane's useful share */
    size_t indent;
    size_t height; /* in rows of text; 0 draws it over the band before */
    Slice *slices;
    Name *names;
    float *levels;        /* from 0 to 1; NaN where there is nothing */
    uint8_t *marks;       /* or NULL */
    Text top, bottom;     /* what levels of 1 and of 0 stand for */
    const Text *quarters; /* the same for 0.25, 0.5 and 0.75, or NULL */
    Colour colour;
    double value, low, high; /* from 0 to 1 */
    Text note;               /* after a bar or a curve */
    Text remark;             /* after that, and fainter */
    Box *boxes;              /* BAND_BAR: these, in order, are drawn in place of one bar */
    size_t box_count;
    const Text *cell_texts; /* BAND_HEAT: what is written in each column, or NULL */
    /* Both are like `levels`, or NULL. BAND_LINE is drawn over a faint range from `lows` to
     * `highs`. BAND_AREA has `low_colour` up to `lows`. */
    float *lows, *highs;
    Colour low_colour;
    /* What it stands for */
    LaneId lane;
    uint32_t count; /* if it stands for a group of lanes */
    LaneId first_lane, last_lane;
    const Track *track;
    int depth; /* of the states shown, or -1 for the innermost */
    char fold; /* '+' or '-' if it can be unfolded or folded */
} Band;

typedef struct {
    double at; /* from 0 to 1 */
    Text label;
} Tick;

/* One end of a message, in the middle of a band's height. */
typedef struct {
    int band;  /* of Picture.bands: -1 is above them all, and their count is below */
    double at; /* along the axis; outside 0 to 1 if it is outside the window, so clip the line */
} ArrowEnd;

/* A message, as a straight line. */
typedef struct {
    ArrowEnd from, to;
} Arrow;

typedef ARRAY(Arrow) Arrows;

typedef struct {
    Name name; /* gives the colour, unless it is NO_NAME */
    Colour colour;
    Text label, figure;
    char letter; /* that of its boxes, or 0 */
} Swatch;

typedef struct {
    /* Set before the view is called */
    const Trace *trace;
    size_t width, height; /* the room for labels and bands, in characters */
    bool vector;          /* for SVG, which has its own room for labels */
    size_t lines;         /* for SVG of a given height: how many labels fit below one another */
    size_t grain;         /* for pixels: the columns in the width of a character. 0 is 1 */
    double tile;          /* for pixels: the least width of a heat map's cell, in characters */
    size_t part_columns;  /* if it is to be a part of another picture, it has so many; else 0 */
    bool scrolls;         /* only `height` rows are wanted, from band `scroll` on */
    bool can_halve;       /* two bands can share a row */
    size_t scroll;
    Time sought;  /* the duration that `first_column` is to hold, or 0 */
    LaneId focus; /* scroll so that this lane is shown, unless it is NO_LANE */

    Text title, axis_title, rows_title;
    Text subtitle;       /* how to read it */
    Text figures_title;  /* what the bands' figures are */
    size_t gutter;       /* the width of the labels and figures, in characters */
    size_t figure_width; /* the part of that for the figures, with a blank before them; or 0 */
    size_t columns;      /* in each band; if there is room, a column is drawn several cells wide */
    size_t margin;       /* characters to the right of the axis, for the bands' notes */
    bool ticks_centred;  /* they name the columns in whose middle they are, and mark no edges */
    bool of_rows;        /* each band stands for the table's row of the same number */
    size_t first_band, first_column; /* where a cursor is best put, if it has no place yet */
    bool over_time;                  /* the axis is the window */
    bool halved;
    size_t more_in_a_row; /* in pixels, a halved picture may have this many bands beyond two */
    size_t all_bands;     /* of which `bands` begins at `scroll` */
    ARRAY(Band) bands;
    ARRAY(Tick) ticks;
    ARRAY(Tick) iterations;   /* where they begin, with their numbers; the last may have no label */
    Text iteration_under_way; /* at the start of the axis, if it has begun before */
    size_t iteration_rows;    /* 1 if the run has iterations: in characters they take a row */
    unsigned marks;           /* those that the legend is to explain */
    bool unfinished;          /* Scope.quick has left something out */
    Arrows arrows;            /* few enough to be told apart */
    Arrows cursor_arrows;     /* the browser changes these as the cursor moves, and nothing else */
    ARRAY(Swatch) legend;
    Text coldest, hottest; /* the ends of the scale of colour_of_heat */
    Text note;
    size_t tallest_lane; /* for pixels: what is drawn of a band of states, or 0 for all of it */
    void *own;           /* for the view, in the arena */
    Arena arena;
} Picture;

void picture_free(Picture *picture);
/* Sets the gutter for labels this wide, and as many columns as then fit, up to `most`. */
void picture_lay_out(Picture *picture, size_t widest_label, size_t most);
/* The band has height 1, a copy of the label, and nothing in its columns. */
Band *picture_add_band(Picture *picture, BandKind kind, Text label);
/* A copy that lasts as long as the picture. */
Text picture_text(Picture *picture, const char *text);
void picture_add_tick(Picture *picture, double at, const char *label);
/* The nearest number that is not less, and is 1, 2 or 5 times a power of ten. */
double picture_round_up(double least);
/* A round value for a scale, without the zeros that say nothing. Times are in nanoseconds. */
Text picture_round_text(const Trace *trace, double value, Unit unit, Arena *arena);
/* The box in that column, or else the nearest. NULL if the band has none. */
const Box *picture_box_near(const Picture *picture, const Band *band, size_t column);
static inline size_t picture_bands_in_a_row(const Picture *picture)
{
    return picture->halved ? 2 + picture->more_in_a_row : 1;
}

/* How many characters wide the columns are together. */
static inline size_t picture_cells(const Picture *picture)
{
    return MAX(picture->columns / MAX(picture->grain, 1), 1);
}

/* Round times along the axis. */
void picture_time_axis(Picture *picture, Window window);

/* Demangled, and without the prefix that all MPI calls have. */
Text short_name(const Trace *trace, Name name);
