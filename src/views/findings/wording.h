/* The parts that the sentences of findings are made of. Each result lasts as long as the arena. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"

typedef struct {
    const Trace *trace;
    const Diagnosis *diagnosis;
    const char *period; /* "run" or "window" */
    Arena *arena;
} Wording;

/* printf for a function that has a `wording`. */
#define WORDS(...) text_format(wording->arena, __VA_ARGS__).at

Wording wording_new(const Trace *trace, const Diagnosis *diagnosis, Window window, Arena *arena);

/* "rank", "thread", "GPU" or "lane": what the finding's lanes are. */
const char *wording_noun(const Wording *wording, const Finding *finding);
/* "ranks 1 and 8", "THREAD 1.1.2 and 3 other threads". */
const char *wording_lanes(const Wording *wording, const Finding *finding);
/* The same by their ranks, whatever they are. */
const char *wording_ranks(const Wording *wording, const Finding *finding);
const char *wording_lane(const Wording *wording, const Finding *finding, LaneId id);
/* Whether wording_lanes is a plural. */
bool wording_several(const Wording *wording, const Finding *finding);
/* A function without its module or arguments, or a call. */
const char *wording_name(const Wording *wording, Name name);
/* "react (flame.c:97)", or "the phase Waitall → Allreduce". */
const char *wording_code(const Wording *wording, Code code);
/* The same after " in ", or nothing if there is no code. */
const char *wording_place(const Wording *wording, Code code);
/* "43% of the run" */
const char *wording_loss(const Wording *wording, double loss);
const char *wording_share(const Wording *wording, double share);
const char *wording_time(const Wording *wording, Time time);
const char *wording_count(const Wording *wording, uint64_t count);
/* "12% longer than", "2.0 times as long as" */
const char *wording_ratio(const Wording *wording, double ratio);
/* "iteration 3", or else the time. */
const char *wording_when(const Wording *wording, Time time);
/* ": IPC 1.66 against 1.83, and 6% more instructions", or nothing without counters. */
const char *wording_effort(const Wording *wording, const Finding *finding);
/* Whether the counters show slower work, and not more of it. */
bool wording_is_slower(const Finding *finding);
