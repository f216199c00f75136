/* Lines for a person to read, some of which lead somewhere. A heading begins a part of the report.
 * src/export/page.h sets the parts out for a screen of any size. */
#pragma once

#include "views/scope.h"
#include "views/target.h"

typedef enum {
    LINE_HEADING, /* its label is a caption for the texts below it */
    LINE_FACT,
    LINE_FINDING,
    LINE_WARNING,
    LINE_SHARE,  /* a label, a figure, a bar and the text. `pieces` divide the bar, if any */
    LINE_RULER,  /* `pieces` are marks above the strips that follow. This and all after are drawn */
    LINE_STRIP,  /* a label, a small chart and the text */
    LINE_LEGEND, /* `pieces` name colours */
} LineKind;

typedef struct {
    double at; /* from 0 to 1: a mark's place, or the length of a piece of a bar */
    Text label;
    Colour colour;
    int64_t number; /* of a mark: where there is no room for all, those with round numbers stay */
} Piece;

/* One step along a strip: a bar that rises over a ground. Either colour may be 0 for none. */
typedef struct {
    float level; /* from 0 to 1 */
    Colour bar, ground;
    float idle; /* so much at the top is left empty. Without colours, it counts to the bar */
} StripStep;

/* It is stretched or averaged to the width that there is. */
typedef struct {
    StripStep *steps;
    size_t count;
    size_t tallest; /* in rows */
} Strip;

typedef struct {
    LineKind kind;
    Text label, text;
    Target target;
    size_t extra; /* 0 is always shown. The higher it is, the more room the line waits for */
    bool narrow;  /* of a heading: its part may stand beside others */
    bool lesser;  /* of a heading: on a small screen, its part is left to scrolling */

    double share;
    Text figure; /* in place of the share as a percentage */
    Colour colour;
    Strip strip;
    Piece *pieces;
    size_t piece_count;
    Text before, after; /* of a ruler: names for the time on either side that is not drawn.
 A legend has a remark in `after` */
} ReportLine;

typedef struct {
    ARRAY(ReportLine) lines;
    size_t column_width; /* the least for narrow parts; 0 is the usual */
    size_t most_columns; /* 0 is two */
    Arena arena;
} Report;

/* The label must last as long as the report. The result lasts until the next line is added. */
PRINTF(4)
ReportLine *report_add(Report *report, LineKind kind, const char *label, const char *format, ...);
/* The heading of a narrow part. */
PRINTF(2) ReportLine *report_add_part(Report *report, const char *format, ...);
/* Its steps are empty. */
ReportLine *report_add_strip(Report *report, const char *label, size_t steps, size_t tallest);
/* Adds to the last line. The label is copied. */
void report_add_piece(Report *report, double at, const char *label, Colour colour);
void report_add_mark(Report *report, double at, const char *label, int64_t number);
/* Round times along a ruler. */
void report_mark_times(Report *report, Window window, int decimals);
/* The `extra` of an entry in a list, counted from 0, of which the first few are always shown. */
size_t report_extra(size_t entry);
/* Whether the cursor can be on it. */
bool report_can_choose(const ReportLine *line);
void report_free(Report *report);
