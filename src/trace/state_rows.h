/* A track's states, unpacked a block at a time, for a pass that reads most of its rows in order. */
#pragma once

#include "trace/track.h"

typedef struct {
    const Track *track;
    int last_column; /* those after it are not unpacked */
    size_t block;
    int64_t columns[STATE_DEPTH + 1][BLOCK_ROWS];
} StateRows;

/* It leaves the columns as they are, since a pass may have very many short tracks. */
static inline void state_rows_start(StateRows *rows, const Track *track, int last_column)
{
    rows->track = track;
    rows->last_column = last_column;
    rows->block = SIZE_MAX;
}

/* Returns the row's slot in the columns. */
static inline size_t state_rows_seek(StateRows *rows, size_t row)
{
    if (RARELY(row / BLOCK_ROWS != rows->block)) {
        rows->block = row / BLOCK_ROWS;
        for (int column = 0; column <= rows->last_column; column++)
            series_unpack(&rows->track->rows, rows->block, column, rows->columns[column]);
    }
    return row % BLOCK_ROWS;
}
