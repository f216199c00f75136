/* Puts a finding about lost time into a sentence that leads to its evidence. */
#pragma once

#include "analysis/diagnosis.h"
#include "views/target.h"

typedef struct {
    const Diagnosis *diagnosis;
    const char *lane;   /* the word for one: "rank", "thread" or "lane" */
    const char *period; /* "run" or "window" */
    Arena *arena;       /* for the sentences */
} Wording;

typedef struct {
    double loss;
    Text text;
    Target target;
} Sentence;

Wording wording_new(const Diagnosis *diagnosis, Arena *arena);
/* For any of the diagnosis' findings. */
Sentence wording_of(const Wording *wording, const Finding *finding);
