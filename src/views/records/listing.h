/* What the tables of records have in common. */
#pragma once

#include "trace/overlap.h"
#include "views/view.h"

/* For a RowKind whose items are the rows of a track. */
Time listing_time(const Partition *partition, uint64_t item, size_t *hint);
uint64_t listing_find(const Partition *partition, Time time);

/* Adds those rows of the track as a partition, and frees the overlap. */
void listing_add_rows(Table *table, const Track *track, Overlap overlap);

/* Adds a column for each extra field that such records have. */
void listing_add_extras(Table *table, TypeKind kind);
/* Fills those columns, which begin at `first`, if any is wanted. */
void listing_fill_extras(const Fetch *fetch, TypeKind kind, size_t first, Text bytes, Cell *cells);

static inline bool listing_wants_from(const Fetch *fetch, size_t first)
{
    return first < fetch->table->width && fetch->wanted >> first;
}

/* The file of a site, without the root if it begins with it. */
Cell listing_file(const Trace *trace, int64_t site, Text root);
Cell listing_line(const Trace *trace, int64_t site);
