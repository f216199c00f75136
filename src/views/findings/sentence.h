/* A finding as people and scripts see it: its kind, its sentence, and where Enter leads. */
#pragma once

#include "views/findings/wording.h"
#include "views/scope.h"
#include "views/target.h"

/* All that sentence_kind gives, between blanks. */
extern const char SENTENCE_KINDS[];

#define SENTENCE_ON_POLLING \
    "The short pauses between failed tests count as waiting in the findings, and as computing in " \
    "the efficiency."

/* Says that findings are of more lanes than are selected, or is NULL if they are not. */
const char *sentence_on_lanes(const Scope *scope);
const char *sentence_kind(FindingKind kind);
Text sentence_of(const Wording *wording, const Finding *finding);
Target sentence_target(const Finding *finding);
