/* Gives piles back in order, on all threads at once. A large pile comes in pieces, each with the
 * items of one range of keys, so that no thread is left alone with it. */
#pragma once

#include "load/builder.h"
#include "load/pile.h"

/* The order of items with one key. Where it leaves a tie, their positions decide. */
typedef enum {
    TIES_BY_POSITION,
    TIES_BY_SECOND,
    TIES_LONGER_FIRST, /* but for empty ones that the input has before all others */
} Ties;

/* All threads' shares of a pile. */
typedef struct {
    Bundles bundles;
    Ties ties;
    size_t pieces; /* set by pieces_visit */
} WholePile;

typedef struct {
    size_t pile, number; /* the number counts within the pile */
    bool is_last;
    int64_t next_key; /* the first of the next piece, or INT64_MAX */
    Item **items;     /* the visitor may change them and their list */
    size_t count;
    size_t worker;
} Piece;

typedef void PieceVisitor(void *context, Piece *piece);

/* The piece with a number is begun before any of its pile with a higher one. After a stop most
 * pieces come empty, and the trace is marked as partial. The bundles are read for the last time: a
 * slab is freed once it has no readers, so those of other piles must be counted by pieces_hold. */
void pieces_visit(Builder *builder, WholePile *piles, size_t count, PieceVisitor *visit,
                  void *context);
/* Keeps the memory of bundles until pieces_visit is given them. */
void pieces_hold(const Bundles *bundles);
/* For bundles that are held, and will not be visited. */
void pieces_release(const Bundles *bundles);
size_t pieces_count_items(const Bundles *bundles);
