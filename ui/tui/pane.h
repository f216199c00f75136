/* A view on the screen: its table or picture, and the place in it. */
#pragma once

#include "export/canvas.h"
#include "export/layout.h"
#include "ui/cli/session.h"

/* The one cursor that all panes follow. */
typedef struct {
    LaneId lane; /* NO_LANE until it has been put somewhere */
    Time time;
    int depth; /* -1 is the innermost state */
} BrowserCursor;

typedef struct {
    size_t y, height;
} Area;

/* The order of a table, and what asked for it. */
typedef struct {
    const char *sort;
    int column;
    bool descending;
} PaneOrder;

typedef struct Pane {
    const View *view;
    Request request; /* what it was asked for; scope.request is the part that applies to it */
    bool built;      /* false if that was stopped */
    Scope scope;
    Error error;        /* why it shows nothing */
    Error filter_error; /* why the filter does not apply to it */

    Table *table;
    TextLayout layout;
    uint64_t row, top;
    bool restored; /* undo has set `row` for the next table, so building must not move it */
    size_t first_column;
    Area rows; /* where they were drawn */
    /* The rows around those on the screen */
    uint64_t first_fetched;
    PaneOrder fetched_order;
    ARRAY(RowId) ids;
    ARRAY(Cell) cells;
    Arena text;

    Picture picture;
    bool pictured; /* the picture is up to date with the table */
    Display asked_display;
    size_t asked_height, scroll;
    size_t band, column; /* the band counts from the first of all */
    bool band_moved;     /* by the user, so the cursor goes to its lane */
    bool placed;         /* a chart's cursor has been put somewhere since it was built */
    Time sought;         /* the duration to put that on, or 0 */
    Name sought_name;    /* that of the row to put the cursor on, once there is a table */
    size_t room;         /* the rows that the screen has for it */
    Area bands;

    BrowserCursor followed; /* where the cursor was when the pane last took its place from it */
    struct Pane *former;    /* what it last showed, so that going back after a stop takes no work */
} Pane;

void pane_free(Pane *pane);
/* Call once its contents are on the screen. It frees the former ones. */
void pane_settle(Pane *pane);

/* These may be slow, and report to the session's work. */

/* Leaves out of the request whatever does not apply to the view. `quick` is for Scope.quick. */
void pane_build(Pane *pane, Session *session, const Request *request, bool quick);
/* Fetches `height` rows from `top` on. */
void pane_fetch(Pane *pane, size_t height);
void pane_draw_picture(Pane *pane, Display display, size_t height, LaneId focus);
/* Moves to the cursor's row, if the rows have lanes and times. */
void pane_follow(Pane *pane, BrowserCursor cursor);

/* Moves to the row of `sought_name`, if that is among the first. */
void pane_seek(Pane *pane);

/* For a pane that shows one lane, and says which in its title. */
void pane_hide_lane(Pane *pane);
/* The rows of its table that fit in so many lines, with the heading and the footer. */
size_t pane_row_room(const Pane *pane, size_t lines);
bool pane_has_rows(const Pane *pane, size_t height);
/* Keeps `row` inside the table, and `top` so that it is shown. */
void pane_scroll(Pane *pane, size_t height);
/* Returns false unless that row is fetched. */
bool pane_row(const Pane *pane, uint64_t ordinal, Arena *arena, Row *row);
/* For a view that has an outline. */
bool pane_is_folded(const Pane *pane, const Row *row);
/* NULL unless the band under the cursor is drawn. */
const Band *pane_band(const Pane *pane);
bool pane_shows_picture(const Pane *pane);
bool pane_shows_table(const Pane *pane);

/* Whether a row is under the cursor: in the table, or as a bar. */
bool pane_has_row_cursor(const Pane *pane);
/* Whether the keys move in its picture, and not in its table. */
bool pane_steers_picture(const Pane *pane);
