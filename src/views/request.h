/* What the user asks of a view. The command line and the browser both make a request, which is why
 * a script can reproduce any screen. */
#pragma once

#include "base/list.h"
#include "query/period.h"
#include "query/ranks.h"

/* Each member is the option of its name. NULL is not given, and a switch is "" when on. A request
 * owns nothing, and what it points to never changes, so it is copied by assignment. Patterns and
 * conditions stay text, since they are compiled anew for the columns of each table. */
typedef struct {
    const RankList *rank;
    const char *lane;
    bool one_lane; /* `lane_id` is chosen, in place of the pattern */
    LaneId lane_id;
    Period time;
    const char *iteration; /* the marker */
    const char *type, *match, *exclude, *where;
    const TextList *by, *columns;
    const char *sort, *limit, *picture;
    const TextList *derive;                /* counters */
    const TextList *elide, *fold, *unfold; /* trees; the folds also the timeline */
    const char *depth, *collapse, *srcdir; /* trees */
    const char *bottom_up, *root;          /* calls */
    const char *bins, *linear;             /* histogram */
    const char *durations;                 /* histogram */
    const char *wide, *frames, *brief;     /* profile, where, events */
    const char *colour_by;                 /* timeline */
    const TextList *show;
} Request;

/* The same as it is written on a command line. It has no member that is not text. */
typedef struct {
    const char *rank, *lane, *time, *iteration, *type, *match, *exclude, *where;
    const char *by, *columns, *sort, *limit, *picture;
    const char *derive, *elide, *fold, *unfold, *depth, *collapse, *srcdir;
    const char *bottom_up, *root, *bins, *linear, *colour_by, *show;
    const char *durations, *wide, *frames, *brief;
} RequestText;

/* The request points both into the arena and to the texts. */
USE_RESULT bool request_parse(Request *request, const RequestText *text, Arena *arena,
                              Error *error);
/* The inverse of that. */
RequestText request_spell(const Request *request, const Trace *trace, Arena *arena);
bool request_equal(const Request *a, const Request *b);
/* A request with only the lanes of this one. */
Request request_lanes(const Request *request);
/* Whatever it leaves open of ranks, lanes and time is taken from `kept`. */
void request_confine(Request *request, const Request *kept);
/* A pattern that matches this name and no other. */
const char *request_pattern_for(Text name, Arena *arena);
/* The name that such a pattern was made for. Any other pattern, or NULL, is returned as it is. */
const char *request_shown_pattern(const char *pattern, Arena *arena);
