/* What the user asks of a view, as it was typed. The command line and the browser both fill one,
 * which is why a script can reproduce any screen. NULL is not given; a switch is "" when on. */
#pragma once

#include "query/select.h"

typedef struct {
    const char *rank, *lane, *time, *type;
    const char *match, *exclude, *where;
    const char *by, *sort, *limit, *columns;
    const char *derive;                                   /* formulas between semicolons */
    const char *elide, *depth, *collapse, *fold, *srcdir; /* the stack; `fold` also the timeline */
    const char *bottom_up, *root;                         /* calls */
    const char *bins, *linear;                            /* histogram */
    const char *colour_by, *show, *unfold;                /* timeline */
    const char *picture;
} Request;

/* A request, worked out against a trace. */
typedef struct {
    Trace *trace;
    Trace *other; /* the second run of a comparison, or NULL */
    Work *work;
    Request request;
    Selection selection;
    Error *error;
    bool quick;    /* leave out what takes a pass over the trace, if the view can */
    bool filtered; /* the view has applied the filters itself, to the records behind its rows */
} Scope;

/* Where Enter leads. Members that are NULL leave the request as it is. */
typedef struct {
    const char *view; /* NULL shows the row's details */
    bool has_lane, has_time;
    LaneId lane;
    Time time, end;
    const char *rank, *lane_pattern, *type, *where, *sort, *by, *root, *show;
} Target;

/* The scope must be closed even if this fails. Set trace, work, request and error first. */
USE_RESULT bool scope_open(Scope *scope);
void scope_close(Scope *scope);

/* The types of that kind that the request names, or those listed by default, with their tracks
 * made. The caller frees the list, even after a failure. */
USE_RESULT bool scope_types(Scope *scope, TypeKind kind, Ids *types);
/* The same for states, but by default the function stack. */
USE_RESULT bool scope_stack_types(Scope *scope, Ids *types);
/* The selected lanes' tracks of those types, lane by lane. The caller frees the list. */
TrackList scope_tracks(const Scope *scope, const Ids *types);

/* Reads an option that is a count. Leaves `value` alone if it is not given. */
USE_RESULT bool scope_count(const Scope *scope, const char *option, const char *text,
                            uint64_t *value);
/* The index of request.by among the words of `keys`, or 0 if it is not given. */
USE_RESULT bool scope_key(const Scope *scope, const char *keys, size_t *index);
/* Fails if rows are to go by rank and the trace has none. */
USE_RESULT bool scope_allows_ranks(const Scope *scope, bool by_rank);
/* Whether a list between commas has the word. */
bool list_has(const char *list, Text word);

/* The names that --elide lists, of those that the trace has. The caller frees the list. */
Ids scope_elided(const Scope *scope);

/* For each name, whether --match and --exclude let it through; NULL if neither is given. */
USE_RESULT bool scope_names(const Scope *scope, uint8_t **wanted);
