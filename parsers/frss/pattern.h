/* The user's own pattern for memory lines. */
#pragma once

#include "base/pattern.h"
#include "parsers/frss/line.h"

typedef struct {
    Pattern *pattern;
    int rank, label, end, values[FRSS_DT + 1]; /* groups, or -1 */
} FrssPattern;

/* The pattern must be freed even if this fails. */
USE_RESULT bool frss_pattern_new(FrssPattern *pattern, const char *source, Error *error);
/* Whether it finds the sizes itself. If not, it only corrects what the keywords give. */
bool frss_pattern_is_whole(const FrssPattern *pattern);
/* Sets what the groups hold, or returns false if the line does not match. */
bool frss_pattern_apply(const FrssPattern *pattern, Text line, size_t worker, FrssLayout *layout);
