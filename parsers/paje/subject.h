/* Finds the lane, type and name that a line's words stand for, through the worker's cache. */
#pragma once

#include "parsers/paje/paje.h"

/* The spaces of a worker's cache. */
enum {
    CACHED_DEFINITIONS,
    CACHED_LANES,
    CACHED_TYPES,
    CACHED_VALUES = CACHED_TYPES + KIND_CONTAINER
};

static inline PajeWorker *worker_of(const PajeLine *line)
{
    return &line->paje->workers[line->batch->worker];
}

/* Returns false if the line has no usable type. `lasting` is cleared if the answer may change. */
bool subject_find(const PajeLine *line, Subject *subject, bool *lasting);
