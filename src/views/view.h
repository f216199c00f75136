/* A view is written once. Its pane, its printed output and its export all come from here, and
 * filters, grouping, order, limit and columns are applied to all views alike. */
#pragma once

#include "views/picture.h"
#include "views/report.h"
#include "views/row.h"

/* How a note begins that says what the trace cannot tell. */
#define UNAVAILABLE "Unavailable: "
/* How one begins that says which unlike things a figure is made of. */
#define POOLED "Pooled: "

typedef enum { LAYOUT_TABLE, LAYOUT_PICTURE, LAYOUT_BOTH } Layout;

typedef enum {
    RELATIVE_PARENT,
    RELATIVE_NEXT,
    RELATIVE_PREVIOUS,
    RELATIVE_LONGEST_CHILD,
    RELATIVE_FIRST_CHILD
} Relative;

/* For a view whose rows form a tree. */
typedef struct {
    /* Returns false if there is no such row. It may be hidden. */
    bool (*relative)(const Table *table, RowId id, Relative which, RowId *found);
    /* How --fold and --unfold name the row. */
    const char *(*key)(const Table *table, RowId id, Arena *arena);
} Outline;

/* A cell of a picture: what it shows, and where Enter leads. */
typedef struct {
    Text text;
    Target target;
} Inspection;

/* What a view can do. The front end asks for these, and never for a view by its name. */
enum {
    /* These follow from the view's other members: see view_can. */
    VIEW_SORTS = 1 << 0,
    VIEW_HAS_KEYS = 1 << 1,
    VIEW_TREE = 1 << 2,
    VIEW_TWO_FORMS = 1 << 3, /* a table and a picture */

    /* What it shows */
    VIEW_TIMELINE = 1 << 4,       /* lanes over time, with the cursor in them and a pane below */
    VIEW_LISTS_RECORDS = 1 << 5,  /* a row for each record of its kind */
    VIEW_LISTS_PROBLEMS = 1 << 6, /* so it needs no note that the input is damaged */
    VIEW_LISTS_FILES = 1 << 7,    /* so it needs no note on the files that were left out */
    VIEW_AT_INSTANT = 1 << 8,     /* the end of the window, or the cursor's time if asked */
    VIEW_COMPARES_RUNS = 1 << 9,  /* it takes a file for each run, and reads Scope.runs */
    VIEW_BARS = 1 << 10,          /* its table has a COLUMN_BAR */

    /* What it offers */
    VIEW_DETAILS = 1 << 11,       /* its rows hold more than a pane shows */
    VIEW_OTHER_END = 1 << 12,     /* the cursor can be on a message */
    VIEW_SUGGESTS_TYPE = 1 << 13, /* if no row passes the filter, MPI calls may be what is meant */
    VIEW_READS_STDIN = 1 << 14,   /* when no file is named */
    VIEW_OPENS_ON_ACTIVITY = 1 << 15, /* in the browser, if the trace has that type */
    VIEW_OPENS_ON_PHASES = 1 << 29,   /* or else on the timeline's phases and calls */
    VIEW_OPENS_ON_KEY =
        1 << 25, /* its pane goes by the first of `keys`, which is no script's default */

    /* What it heeds */
    VIEW_QUICK_FIRST = 1 << 16, /* Scope.quick */
    VIEW_BINS = 1 << 17,        /* --linear, --durations and --color-by */
    VIEW_COLLAPSES = 1 << 18,   /* --collapse */
    VIEW_BRIEF = 1 << 28,       /* --brief */
    VIEW_BOTTOM_UP = 1 << 19,   /* --bottom-up */
};

/* The time that a view covers in the pane below the timeline. */
typedef enum {
    SPAN_INSTANT, /* the cursor's time, with no length */
    SPAN_TICK,    /* one tick from there */
    SPAN_STATE,   /* the state or the gap under the cursor */
    SPAN_WINDOW,  /* the timeline's window or the marked range, and the timeline's type */
} LowerSpan;

typedef struct {
    size_t order; /* among the choices for that pane, from 1 with no gaps; 0 if it is not one */
    LowerSpan span;
    bool all_lanes;     /* those that are selected, and not only the cursor's */
    bool starts_at_end; /* on its last row */
} LowerUse;

typedef struct {
    const char *name, *title, *purpose;
    TypeKind kind;    /* of what --type names; KIND_CONTAINER if it takes none */
    const char *keys; /* values of --by to offer, between blanks; the first is the default */
    bool groups;      /* it reads --by itself; else rows are grouped by those columns */
    Layout layout;    /* how its pane opens */
    /* Whether its picture adds so much to this table that it is shown below, if there is room. */
    bool (*pairs)(const Table *table);
    size_t picture_rows;             /* the least that it needs there; 0 is the usual */
    const char *lack;                /* why a trace may have nothing for it */
    bool (*has)(const Trace *trace); /* NULL if every trace has it */
    unsigned abilities;
    bool judges_run;    /* its figures mislead if the end of the file is missing */
    bool keeps_results; /* it leaves some in the cache, so `ranklet index` makes it once */
    bool is_made_ahead; /* those are slow to get, so the browser makes it once while it is idle */
    LowerUse lower;
    const char *folded_as; /* the view that is written in its place as folded stacks, or NULL */

    /* Each hook may be NULL. One that fails sets scope->error. */

    /* Chooses the form that suits a pane, where scripts get another unless they ask. */
    void (*adapt)(Request *request);
    bool (*table)(Scope *scope, Table *table);
    /* The table is the finished one. Without this, a table with a COLUMN_BAR is drawn as bars. */
    bool (*picture)(Scope *scope, Table *table, Picture *picture);
    /* What takes the place of the table, which has one row, for people. */
    const Report *(*report)(const Table *table);
    /* Without this, a row with a lane and a time leads to the timeline. */
    void (*open)(const Row *row, Target *target);
    /* The columns whose figures would mislead in this row, which a pane leaves blank. */
    ColumnSet (*blanks)(const Row *row);
    /* Adds lines to those of the row's cells. */
    void (*detail)(const Row *row, Report *report);
    /* The row has no id and no cells. */
    void (*inspect)(const Row *row, const Picture *picture, size_t band, size_t column,
                    Inspection *inspection);
    /* The --durations for a step in or out at that column, or NULL for all. It sets `sought`. */
    const char *(*zoom)(const Picture *picture, size_t column, int direction, Arena *arena,
                        Time *sought);
    const Outline *outline;
} View;

/* Whether it has any of the abilities. */
bool view_can(const View *view, unsigned abilities);
/* Whether --match, --exclude and --where mean anything to it. */
bool view_takes_filters(const View *view, const Trace *trace);

/* The view's table with the request applied. Returns NULL on failure. */
Table *view_table(const View *view, Scope *scope);
/* The same, but if `checked` it also notes what the filters lacked, which takes a pass for each. */
Table *view_table_to_check(const View *view, Scope *scope, bool checked);
/* `table` may be NULL for a view that has none. The picture must be freed even if this fails. */
USE_RESULT bool view_picture(const View *view, Scope *scope, Table *table, Picture *picture);
bool view_has_picture(const View *view, const Table *table);
/* Where Enter on the row leads. */
void view_open(const View *view, const Row *row, Target *target);

/* The rest is for the views themselves. */

/* Hides the rows that --match, --exclude and --where reject. */
USE_RESULT bool view_filter(const Scope *scope, Table *table);
/* For a view whose rows are made from those of `source`. It applies the patterns to that, and the
 * condition too if it fits there. `left` gets the filters that remain for the view's own rows. */
USE_RESULT bool view_filter_source(const Scope *scope, Table *source, Request *left);
/* The columns that --columns and --sort name, as far as the table has them. */
ColumnSet view_named_columns(const Request *request, const Table *table);
/* Compiles the condition, and puts the source and a pointer to any mistake in the message. */
Expression *view_condition(const char *option, const char *source, const Table *table,
                           Error *error);
bool trace_has_kind(const Trace *trace, TypeKind kind);
bool trace_has_states(const Trace *trace);
/* "rank 3", or the lane's name if the rank does not identify it. */
Text lane_title(const Trace *trace, LaneId lane, Arena *arena);
/* "rank 514.2" for "THREAD 1.515.2", in which nobody would see the rank that a finding names. Empty
 * unless the lane is such a thread of one of several ranks. */
Text lane_thread_title(const Trace *trace, LaneId lane, Arena *arena);

/* The type that its pane opens on, or NULL for the usual. `phased_title` may be NULL or empty. */
const char *view_first_type(const View *view, const Trace *trace, const char *phased_title);
