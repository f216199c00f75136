/* A finding as people and scripts see it: its kind, its sentence, and where Enter leads. */
#pragma once

#include "views/findings/wording.h"
#include "views/target.h"

/* All that sentence_kind gives, between blanks. */
extern const char SENTENCE_KINDS[];

#define SENTENCE_ON_LANES \
    "Findings are of all lanes in the trace, and not only of the selected ones."
#define SENTENCE_ON_POLLING \
    "The short pauses between failed tests count as waiting in the findings, and as computing in " \
    "the efficiency."

const char *sentence_kind(FindingKind kind);
Text sentence_of(const Wording *wording, const Finding *finding);
Target sentence_target(const Finding *finding);
