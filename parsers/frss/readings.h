/* What the lines of one block say, before the block is in order. */
#pragma once

#include "load/batch.h"
#include "parsers/frss/layouts.h"
#include "parsers/frss/pattern.h"
#include "parsers/local_names.h"

/* A number that is missing is -1. */
typedef struct {
    int64_t values[FRSS_DT + 1];
    int32_t rank;
    uint32_t line, extra_count;
    Name label;
    bool final, reported; /* the latter as a problem */
    /* These depend on earlier blocks; see ranks.h. */
    struct Rank *of_rank;
    Time time;
    int64_t number;
} Reading;

typedef struct {
    Name key;
    Text value;
} Extra;

/* Where a line is, while its Place is not yet known. */
typedef struct {
    uint32_t file, batch, line;
} RankLine;

/* A reading that cannot be of the same run as its rank's line before it. */
typedef struct {
    const Reading *reading;
    RankLine before;
    bool is_after_final;
} Clash;

/* There is one for each worker. */
typedef struct {
    LocalNames names;
    Name label; /* of the last reading */
    Layouts layouts;
    ARRAY(Reading) list;
    ARRAY(Extra) extras;      /* of one reading after another */
    int64_t peaks[FRSS_KEYS]; /* of the nodes, in all blocks */
    Ids field_lists;          /* by local name: the trace's list of that one name, or 0 */
    Buffer bytes;

    /* From ranks_follow */
    ARRAY(Ids) by_shard; /* indexes in `list` */
    ARRAY(Clash) clashes;

    /* For when the block is in order */
    ARRAY(struct Rank *) new_ranks;
    bool has_new_fields;
    unsigned keys, earlier_keys; /* a bit for each that has a value: in it, and before it */
    char apart[THREADS_APART];
} Readings;

/* Replaces the readings with those of the batch's block. */
void readings_parse(Readings *readings, const FrssPattern *pattern, Batch *batch);
void readings_free(Readings *readings);
