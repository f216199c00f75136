/* Pairs the halves of SimGrid's messages by MPI's rule that those of one route arrive in order. */
#pragma once

#include "parsers/paje/producers/simgrid_halves.h"

typedef struct {
    bool replay;   /* its waitall gives every end the tag 0, and its tests write none */
    bool original; /* the file is as SimGrid wrote it; else halves may be missing for any reason */
} PairingRules;

/* Counts of the messages of which SimGrid wrote one half only. */
typedef struct {
    size_t inferred; /* the time of their arrival is worked out */
    size_t left_out;
} OneHalf;

/* Halves that nothing explains are left waiting. */
OneHalf simgrid_pair(Builder *builder, Halves *halves, PairingRules rules);
