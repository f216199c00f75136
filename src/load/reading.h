/* Runs a reader on all threads at once, and stores its batches in order. One call of
 * reading_sources or reading_parts is a reading. */
#pragma once

#include "load/batch.h"

typedef void BatchStep(void *context, Batch *batch);

/* What a reader does with each block of its files, in this sequence. Only `parse` is required. */
typedef struct {
    /* On all threads at once. It leaves batch->line at the number of lines or other records. */
    BatchStep *parse;
    /* With ACCESS_ORDER. At a file's first block, `end_file` runs for the previous file, and then
     * `begin_file` for this one. For the last file, `end_file` gets a batch that has no block. */
    BatchStep *end_file, *begin_file;
    /* With ACCESS_ORDER, for what depends on earlier blocks. No two run at once, so keep it short.
     */
    BatchStep *resolve;
    /* Whether the block has anything to resolve. Without this, every block has. */
    bool (*is_unresolved)(void *context, const Batch *batch);
    /* On all threads at once again, with batch->base known. It must not call batch_order or
     * batch_turn. */
    BatchStep *complete;
    Series *table; /* for batch->rows, which are on no track: trials or samples */
} BlockSteps;

/* Reads whole sources as if they were one, so that many small ones keep all threads busy. If the
 * work is stopped, the trace is marked as partial, and later sources may not be begun. */
USE_RESULT bool reading_sources(Builder *builder, Source *sources, size_t count,
                                const BlockSteps *steps, void *context);

/* Fills a batch with all that one part of the input holds, such as one thread's file. */
typedef void PartReader(void *context, size_t part, Batch *batch);

/* For a reader that gets its input in its own way, and knows its lanes, types and tick beforehand.
 * No two parts may have records on one lane, except for link halves; a track of messages is made
 * either of halves or of whole ones. Places count from `file`, by batch->line. A part may call
 * batch_order only if builder->keep is NULL, and never batch_turn. */
USE_RESULT bool reading_parts(Builder *builder, Place file, size_t count, PartReader *read,
                              void *context);
/* Stores what a part has so far, with no gate, so that a long one needs little memory. */
void reading_flush(Batch *batch);
/* The same, for a part that is the work of a whole thread: it also fails the load in time if memory
 * runs out. */
void reading_store(Batch *batch);
/* Stores what the part has, and frees all that was needed to add to the track: it gets no more. */
void reading_close(Batch *batch, LaneId lane, TypeId type);

typedef struct {
    LinkHalf *start, *end;
} LinkPair;

/* Makes one message from each pair of waiting halves. No reading may be running. */
void reading_join(Builder *builder, const LinkPair *pairs, size_t count);
