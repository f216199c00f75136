/* Lines for a person to read, some of which lead somewhere. */
#pragma once

#include "views/scope.h"
#include "views/target.h"

typedef enum { LINE_HEADING, LINE_FACT, LINE_FINDING, LINE_WARNING, LINE_SHARE } LineKind;

typedef struct {
    LineKind kind;
    Text label, text;
    Name name; /* of a share, for its colour */
    double share;
    Target target;
} ReportLine;

typedef struct {
    ARRAY(ReportLine) lines;
    Arena arena;
} Report;

/* The label must last as long as the report. */
PRINTF(4)
ReportLine *report_add(Report *report, LineKind kind, const char *label, const char *format, ...);
void report_free(Report *report);
