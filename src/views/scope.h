/* A request, worked out against a trace: all that a view is given to make its result. */
#pragma once

#include "analysis/iterations.h"
#include "query/select.h"
#include "views/request.h"

/* Those of a comparison, in the order of the command line. */
typedef ARRAY(Trace *) Runs;

typedef struct {
    const Trace *trace;
    Runs runs; /* empty, or else `trace` is one of them */
    Work *work;
    Request request;
    Selection selection;
    Error *error;
    bool quick; /* for a first frame: leave out what takes a pass over the trace, if the view can */
    bool picture_only; /* nothing will read the table, so the view may leave it without rows */
    bool filtered;     /* the view has applied the filters itself, to the records behind its rows */
    bool for_columns;  /* the trace is empty, and only the names of the columns are wanted */
} Scope;

/* The scope must be closed even if this fails. Set trace, work, request and error first. */
USE_RESULT bool scope_open(Scope *scope);
void scope_close(Scope *scope);
/* The first step of opening: if the request names the main part or iterations, it gets their times
 * in this trace. That is long work the first time. */
USE_RESULT bool scope_find_time(Scope *scope);
/* By the request's marker. Fails as unavailable, returning NULL, if the run has none. */
const Iterations *scope_iterations(const Scope *scope);
/* Whether --only has left out some of the run's time. */
bool scope_lacks_time(const Trace *trace);

/* The types of that kind that the request names, or those listed by default, with their tracks
 * made. The caller frees the list, even after a failure. */
USE_RESULT bool scope_types(Scope *scope, TypeKind kind, Ids *types);
/* The same for states, but by default the function stack, or else the sampled one. */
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

/* For each name, whether --match and --exclude let it through; NULL if neither is given. */
USE_RESULT bool scope_names(const Scope *scope, uint8_t **wanted);
