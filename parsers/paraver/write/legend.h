/* Numbers for another format's names and types, and the .pcf file that explains them. */
#pragma once

#include "parsers/paraver/write/lines.h"

/* The numbers that stand for another format's names. */
typedef struct {
    uint32_t table;
    uint64_t number;
    Text text;
} LegendEntry;

typedef struct {
    uint32_t type, value; /* both 0 for a name that is no call */
} CallNumbers;

typedef struct {
    const Track *states, *calls; /* which become state records, and MPI events; each may be NULL */
    bool helps;                  /* its states are of a type in which computing does not count */
} LegendLane;

typedef struct {
    const Extract *extract;
    TypeId asked;
    TypeId functions;   /* a stack of them, or NO_TYPE */
    bool all_running;   /* all that compute are in that one state */
    uint32_t *states;   /* by name: its number, plus one */
    CallNumbers *calls; /* by name */
    LegendLane *lanes;
    uint32_t next_state, free_calls;
    bool has_running, has_computing;
    Buffer notes; /* of the roles that the numbers do not tell */
    Arena arena;
    uint32_t *value_counts; /* by type */
    int *precisions;        /* by type */
    Dict values, listed;
    ARRAY(LegendEntry) entries;
} Legend;

Legend legend_new(const Extract *extract, TypeId asked);
void legend_free(Legend *legend);
void legend_write(Legend *legend, Output *pcf);
/* Whether its states become state records. */
bool legend_is_main(const Legend *legend, const Slice *slice);
/* Whether its states become user functions. */
bool legend_has_functions(const Legend *legend, const Slice *slice);
/* The number in the state record. */
uint32_t legend_state(const Legend *legend, Name name);
/* Whether the state becomes an MPI event, if no other around it does. */
bool legend_is_call(const Legend *legend, const Slice *slice, Name name);
uint32_t legend_type(const Legend *legend, TypeId id);
