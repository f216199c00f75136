/* The Paje reader's parts. */
#pragma once

#include "parsers/format.h"
#include "parsers/paje/header.h"
#include "parsers/paje/producers/producer.h"

enum { PAJE_ROOT = 0, ID_SLOTS = 256, PHRASE_BITS = 12, PHRASES = 1 << PHRASE_BITS };

/* All that a line's words stand for, apart from its time and what differs from line to line. */
typedef struct {
    LaneId lane, holder;
    TypeId type;
    Name name;
    int64_t bytes, tag;
    uint8_t known;                                 /* HAS_BYTES and HAS_TAG */
    bool (*read_link_key)(Text key, int64_t *tag); /* NULL unless the key holds the tag */
} Subject;

typedef struct {
    uint32_t id;     /* its bytes */
    uint8_t varying; /* words at the end of the line that a subject does not cover */
    const Definition *definition;
} IdSlot;

typedef uint64_t PhraseBytes __attribute__((vector_size(32), aligned(8)));

/* A short line that changes a state, less its time. Most lines are one of a few hundred such. */
typedef struct {
    PhraseBytes rest;
    uint64_t id_and_size;
    LaneId lane;
    TypeId type;
    Name name;
    Operation operation;
} Phrase;

typedef struct {
    Phrase *phrases; /* PHRASES of them, by their hash */
    Dict cache;
    Dict subject_ids; /* by the rest of the line */
    ARRAY(Subject) subjects;
    IdSlot slots[ID_SLOTS];
    Words words;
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
    bool unit_fixed;
    ARRAY(Include) includes;
    Dict files; /* that have been read */
    PajeFile file;
    Dict owners; /* see one_run.c */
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

void paje_parse_block(void *context, Batch *batch);
/* Reports a time that is no number. */
USE_RESULT bool paje_time(const PajeLine *line, Text word, Time *time);

/* The rest need the turn. `lasting` is cleared if the answer may not be cached. */

void paje_read_header_line(Paje *paje, Batch *batch, Text line);
/* A line that defines a type or value, or creates or destroys a container. */
void paje_define(const PajeLine *line);
TypeId paje_type(const PajeLine *line, Text word, TypeKind kind, bool *lasting);
LaneId paje_lane(const PajeLine *line, Text word, bool *lasting);
Name paje_value(Paje *paje, TypeId type, Text word);
void paje_report_undeclared(Paje *paje);

void producer_read_comment(Paje *paje, Text comment);
void producer_meet_type(Paje *paje, TypeId id);
void producer_meet_value(Paje *paje, TypeId type, Name name, Text alias);
int32_t producer_rank(const Paje *paje, const Lane *lane);
void producer_describe_link(const Paje *paje, Subject *subject);
void producer_fix_unit(Paje *paje);
void producer_end(Paje *paje);

/* Writes the files with their lines in time order. */
USE_RESULT bool paje_sort(const char *const *paths, size_t count, Output *output, Work *work,
                          Error *error);
