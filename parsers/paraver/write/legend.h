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
    const Extract *extract;
    TypeId asked;
    uint32_t *states; /* by name: its number, plus one */
    uint32_t next_state;
    bool has_running;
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
uint32_t legend_type(const Legend *legend, TypeId type);
uint32_t legend_mpi_type(Role role);
