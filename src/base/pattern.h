/* A PCRE2 pattern with smart case: it ignores case unless it has a capital letter. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct Pattern Pattern;

/* Returns NULL for a mistake, whose position the error gives. */
Pattern *pattern_new(Text source, Error *error);
void pattern_free(Pattern *pattern);

/* Calls with different values of `worker` may run at once. */
bool pattern_match(Pattern *pattern, Text subject, size_t worker);
/* Fails if a match was given up, after which nothing matches. */
USE_RESULT bool pattern_check(const Pattern *pattern, Error *error);

/* The number of a named group, or -1. */
int pattern_group_number(const Pattern *pattern, const char *name);
/* What a group held in this worker's last match. `at` is NULL if it took no part. */
Text pattern_group(const Pattern *pattern, int number, Text subject, size_t worker);
