/* A view is written once. Its pane, its printed output and its export all come from here, and
 * filters, grouping, order, limit and columns are applied to all views alike. */
#pragma once

#include "table/table.h"
#include "views/picture.h"
#include "views/report.h"

/* How a note begins that says what the trace cannot tell. */
#define UNAVAILABLE "Unavailable: "
/* How one begins that says which unlike things a figure is made of. */
#define POOLED "Pooled: "

typedef enum { LAYOUT_TABLE, LAYOUT_PICTURE, LAYOUT_BOTH } Layout;

/* A row, for the hooks of its view. */
typedef struct {
    const Scope *scope;
    const Table *table;
    RowId id;
    const Cell *cells;
    Arena *arena; /* for the text of the answer */
} Row;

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
} Spot;

typedef struct {
    const char *name, *title, *purpose;
    TypeKind kind;    /* of what --type names; KIND_CONTAINER if it takes none */
    const char *keys; /* values of --by to offer, between blanks; the first is the default */
    bool groups;      /* it reads --by itself; else rows are grouped by those columns */
    Layout layout;    /* how its pane opens */
    const char *lack; /* why a trace may have nothing for it */
    bool (*has)(const Trace *trace); /* NULL if every trace has it */

    /* Each hook may be NULL. One that fails sets scope->error. */

    bool (*table)(Scope *scope, Table *table);
    /* The table is the finished one. Without this, a table with a COLUMN_BAR is drawn as bars. */
    bool (*picture)(Scope *scope, Table *table, Picture *picture);
    /* What takes the place of the table, which has one row, for people. */
    const Report *(*report)(const Table *table);
    /* Without this, a row with a lane and a time leads to the timeline. */
    void (*open)(const Row *row, Target *target);
    /* Adds lines to those of the row's cells. */
    void (*detail)(const Row *row, Report *report);
    /* The row has no id and no cells. */
    void (*inspect)(const Row *row, const Picture *picture, size_t band, size_t column, Spot *spot);
    const Outline *outline;
} View;

extern const View SUMMARY_VIEW, TIMELINE_VIEW, STATES_VIEW, EVENTS_VIEW, STACK_VIEW, PROFILE_VIEW,
    MESSAGES_VIEW, WAITS_VIEW, COUNTERS_VIEW, CALLS_VIEW, WHERE_VIEW, HISTOGRAM_VIEW, MATRIX_VIEW,
    EFFICIENCY_VIEW, PATH_VIEW, CRASHES_VIEW, TRIALS_VIEW, MEMORY_VIEW, DIFF_VIEW, LANES_VIEW,
    TYPES_VIEW, COMMUNICATORS_VIEW, PROBLEMS_VIEW, FILES_VIEW;

/* In the order of their tabs, ending with NULL. */
extern const View *const VIEWS[];

const View *view_named(Text name);
/* The view's table with the request applied. Returns NULL on failure. */
Table *view_table(const View *view, Scope *scope);
/* The same, but if `checked` it also notes what the filters lacked, which takes a pass for each. */
Table *view_table_to_check(const View *view, Scope *scope, bool checked);
/* `table` may be NULL for a view that has none. The picture must be freed even if this fails. */
USE_RESULT bool view_picture(const View *view, Scope *scope, Table *table, Picture *picture);
bool view_has_picture(const View *view, const Table *table);
void view_open(const View *view, const Row *row, Target *target);

/* For views */

/* Hides the rows that --match, --exclude and --where reject. */
USE_RESULT bool view_filter(const Scope *scope, Table *table);
/* Compiles the condition, and puts the source and a pointer to any mistake in the message. */
Expression *view_condition(const char *option, const char *source, const Table *table,
                           Error *error);
/* A --where that asks for the row's values in those of the named columns that the table has. */
const char *row_condition(const Row *row, const char *columns);
/* NO_CELL if the table has no such column. */
Cell row_cell(const Row *row, const char *column);
/* Calls `visit` with all the cells of each row, in order, up to `most` rows. */
void view_each_row(Table *table, uint64_t most, void (*visit)(void *context, const Cell *cells),
                   void *context);
/* A cell as people read it: rounded, with its unit. */
void cell_add_readable(Buffer *buffer, Cell cell, Unit unit, const Trace *trace);
bool trace_has_kind(const Trace *trace, TypeKind kind);
bool trace_has_states(const Trace *trace);
/* "rank 3", or the lane's name if the rank does not identify it. */
Text lane_title(const Trace *trace, LaneId lane, Arena *arena);
