/* Finds the lane, type and name that a line's words stand for, holding up other threads only for
 * what no earlier line has had. */
#pragma once

#include "parsers/paje/paje.h"

/* The spaces of the batches' cache. Types take one for each kind, and one for the ends of links. */
enum {
    CACHED_DEFINITIONS,
    CACHED_LANES,
    CACHED_SHAPES,
    CACHED_TYPES,
    CACHED_END_TYPES = CACHED_TYPES + KIND_CONTAINER,
    CACHED_LINK_VALUES,
};

static inline PajeWorker *worker_of(const PajeLine *line)
{
    return &line->paje->workers[line->batch->worker];
}

/* Returns false if the line has no usable type. `lasting` is cleared if the answer may change. */
bool operands_find(const PajeLine *line, Operands *operands, bool *lasting);
/* Gets ACCESS_ORDER and looks up the block's new values so far. Whatever else uses that access
 * calls this first, so that the trace meets everything in the order of the lines. */
Trace *operands_catch_up(Paje *paje, Batch *batch);
/* Comes just before the record with these operands is added, in case it has a stand-in. */
void operands_note_record(const PajeLine *line, const Operands *operands);
/* Puts the names of the new values into the block's records, once they are all looked up. */
void operands_complete(Paje *paje, Batch *batch);
