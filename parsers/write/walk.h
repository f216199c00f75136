/* Writes the records of an extract in time order. Time is cut into pieces of about equal weight,
 * which threads format slice by slice and then sort. */
#pragma once

#include "base/sort.h"
#include "parsers/write/extract.h"

/* A state, with its end clipped to the window. */
typedef struct {
    size_t row, depth;
    Time end;
    Name name;
    bool in_mpi; /* a state around it is an MPI call */
} Level;

typedef struct {
    const Extract *extract;
    Time from, to; /* the first piece has no beginning, and the last no end */
    Buffer text;
    Buffer scratch; /* for the writer */
    ARRAY(size_t) starts;
    ARRAY(Keyed) lines;
    ARRAY(Level) stack;
    char apart[THREADS_APART];
} Piece;

/* Begins a line. Lines of equal time keep the order in which they are begun. */
static inline Buffer *piece_line(Piece *piece, Time time)
{
    *PUSH(piece->lines) = (Keyed){time, piece->starts.count};
    *PUSH(piece->starts) = piece->text.count;
    return &piece->text;
}

static inline bool piece_has(const Piece *piece, Time time)
{
    return time >= piece->from && time < piece->to;
}

/* An entry into a state or an exit from it. Piece.stack holds what is open after it. */
typedef struct {
    Level state;
    bool entering;
    Time time;
    Time next; /* when the track's next state is entered, or the window ends */
} Step;

typedef void StepWriter(const void *writer, Piece *piece, const Slice *slice, const Step *step);
/* A counter's step that began before the window has the window's start as its time. */
typedef void RowWriter(const void *writer, Piece *piece, const Slice *slice, size_t row, Time time);
typedef void PieceWriter(const void *writer, Piece *piece);

/* Any of these may be NULL. States that the window cuts are entered at its start and left at its
 * end. Messages are whole. */
typedef struct {
    StepWriter *state;
    RowWriter *event, *counter, *send, *arrival;
    PieceWriter *before, *after; /* the slices of each piece */
} Walker;

void walk(const Extract *extract, const Walker *walker, const void *writer, Output *output);
