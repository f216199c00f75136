/* The piles of all harvests, joined by their keys. */
#pragma once

#include "load/pieces.h"
#include "parsers/chrome/harvest.h"

typedef struct {
    ARRAY(PileKey) keys;
    ARRAY(WholePile) piles;
    Dict places;
} Gathered;

/* Takes the harvest's bundles and holds them: those of halves into one, and the rest into the
 * other. */
void gathered_take(Gathered *wholes, Gathered *halves, Harvest *harvest);
/* Moves bundles that are held to the pile of that key, which may be new. */
void gathered_add(Gathered *gathered, PileKey key, Bundles *bundles, Ties ties);
void gathered_free(Gathered *gathered);
