/* The Paje reader's parts. */
#pragma once

#include "parsers/format.h"
#include "parsers/paje/header.h"
#include "parsers/paje/line_cache.h"
#include "parsers/paje/producers/producer.h"

enum { PAJE_ROOT = 0, ID_SLOTS = 256 };

/* All that a line's words stand for, apart from its time and what differs from line to line. */
typedef struct {
    LaneId lane, holder;
    TypeId type;
    Name name;
    int64_t bytes, tag;
    uint8_t known;                                 /* HAS_BYTES and HAS_TAG */
    bool (*read_link_key)(Text key, int64_t *tag); /* NULL unless the key holds the tag */
} Operands;

typedef struct {
    uint32_t id;     /* its bytes */
    uint8_t varying; /* words at the end of the line that the operands do not cover */
    const Definition *definition;
} IdSlot;

/* A state's value that the worker had not met before this block. Until the block is in order, its
 * records have a stand-in for a name: PAJE_STAND_IN plus its index among these. */
typedef struct {
    Text word; /* a copy in PajeWorker.new_words, since the block's lines lie far apart */
    TypeId type;
    uint32_t line;
    size_t operands; /* its index in PajeWorker.operands */
    Name name;       /* once it is looked up */
} NewValue;

#define PAJE_STAND_IN ((Name)1 << 31)

/* Where a record with a stand-in lies. */
typedef struct {
    const RecordBuffer *records;
    size_t at;
} StandIn;

typedef struct {
    CachedLine *lines; /* CACHED_LINES of them, by their hash */
    Dict values;       /* by type and word: one more than an index in `operands` */
    Dict by_rest;      /* by the rest of the line: an index in `operands` */
    ARRAY(Operands) operands;
    ARRAY(NewValue) new_values;
    Arena new_words;
    size_t named_values; /* so many of those have been looked up */
    ARRAY(StandIn) stand_ins;
    IdSlot slots[ID_SLOTS];
    Words words;
    char apart[THREADS_APART]; /* from the next thread's */
} PajeWorker;

typedef struct {
    const char *name;
    Place place;
} Include;

/* What the file that is being read says for itself; see one_run.h. */
typedef struct {
    const PajeProducer *producer; /* NULL until there is a sign of one */
    int stated_decimals;
    TypeId first_type; /* earlier ones are from earlier files */
    bool shares_type, redefines_type;
    Ids created;
} PajeFile;

typedef struct {
    Builder *builder;
    Trace *trace;
    const LoadOptions *options;
    PajeHeader header;
    Dict ids;
    const PajeProducer *producer; /* NULL until there is a sign of one */
    int stated_decimals;          /* the unit that a comment names, or -1 */
    Buffer preamble;              /* see PajeInput */
    bool unit_fixed;
    ARRAY(Include) includes;
    Dict files; /* that have been read */
    PajeFile file;
    Dict owners;       /* see one_run.c */
    Arena link_values; /* see operands.c */
    PajeWorker *workers;
} Paje;

typedef struct {
    Paje *paje;
    Batch *batch;
    const Definition *definition;
    const Words *words;
} PajeLine;

static inline Text line_field(const PajeLine *line, PajeField field)
{
    return paje_field(line->definition, line->words, field);
}

/* producer_meet_type changes a type, so it needs the turn. For the rest, ACCESS_ORDER is enough. */

void producer_read_comment(Paje *paje, Text comment);
void producer_meet_type(Paje *paje, TypeId id);
void producer_meet_value(Paje *paje, TypeId type, Name name, Text alias);
void producer_define_value(Paje *paje, Name name, Place place);
int32_t producer_rank(const Paje *paje, const Lane *lane);
void producer_describe_link(const Paje *paje, Operands *operands);
void producer_fix_unit(Paje *paje);
void producer_end(Paje *paje);

/* Writes the files with their lines in time order. */
USE_RESULT bool paje_sort(const Paths *paths, const Format *const *formats, Output *output,
                          Work *work, Error *error);
