/* One line of FRSS, read by its keywords and never by position. */
#pragma once

#include "base/text.h"

#define FRSS_MARK "[FRSS]"

/* The last two are a whole node's. */
typedef enum { FRSS_RSS, FRSS_HWM, FRSS_DT, FRSS_RAM, FRSS_GPU, FRSS_KEYS } FrssKey;

enum { FRSS_MOST_EXTRAS = 8 };

/* A number that is missing is -1. */
typedef struct {
    int64_t rank;
    int64_t values[FRSS_KEYS]; /* in bytes and nanoseconds */
    Text label;
    bool final;
    FrssKey flawed; /* the first key whose value is `flaw`, or FRSS_KEYS */
    Text flaw;
    bool repeats; /* a key is there twice */
    size_t extra_count;
    struct {
        Text key, value;
    } extras[FRSS_MOST_EXTRAS];
} FrssLine;

void frss_clear(FrssLine *line);
/* Reads what follows the mark. Returns what follows the next mark, whose `at` is NULL if none. */
Text frss_split(Text text, FrssLine *line);
/* Checks the unit against the key. */
void frss_set_value(FrssLine *line, FrssKey key, Text value);
/* The rank in a launcher's label, such as "3: " or "[1,3]<stdout>:", or -1. */
int64_t frss_launcher_rank(Text prefix);
/* -1 unless the whole text is a rank. */
int64_t frss_rank(Text text);
const char *frss_key_name(FrssKey key);
