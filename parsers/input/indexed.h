/* The index file that belongs to some paths: where it is, and what it must have been made from. */
#pragma once

#include "index/provenance.h"
#include "parsers/format.h"

/* It cannot if it is a pipe, or stands for a descriptor. */
bool indexed_can_be(const char *path);
/* It is beside the trace if `directory` is NULL. */
const char *indexed_path(const Paths *paths, const char *directory, Arena *arena);
/* Fails if some input is a pipe. The caller frees the list of inputs, even then. */
USE_RESULT bool indexed_provenance(Provenance *provenance, const Paths *paths,
                                   const LoadOptions *options, Arena *arena, Error *error);

typedef struct {
    const char *directory; /* to look in before the trace's own, or NULL */
    size_t checked_whole;  /* see index_file_open */
} IndexSearch;

/* The trace from its index file, or NULL. If there is a file that cannot be used, `passed_over`
 * says so in a sentence; otherwise it is left as it is. */
Trace *indexed_trace(const Paths *paths, const LoadOptions *options, IndexSearch search, Work *work,
                     Error *passed_over);
