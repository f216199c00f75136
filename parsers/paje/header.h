/* The lines of a Paje file, and the header that says what their words mean. */
#pragma once

#include "base/dict.h"
#include "base/scan.h"

/* clang-format off */
#define PAJE_EVENTS(X) \
    X(DefineContainerType) X(DefineStateType) X(DefineEventType) X(DefineVariableType) \
    X(DefineLinkType) X(DefineEntityValue) X(CreateContainer) X(DestroyContainer) X(TraceFile) \
    X(SetState) X(PushState) X(PopState) X(ResetState) X(NewEvent) X(SetVariable) X(AddVariable) \
    X(SubVariable) X(StartLink) X(EndLink)
/* clang-format on */

#define AS_ENUM(name) Paje##name,
typedef enum { PAJE_EVENTS(AS_ENUM) PajeUnknown } PajeEvent;
#undef AS_ENUM

typedef enum {
    PAJE_TIME,
    PAJE_NAME,
    PAJE_TYPE,
    PAJE_CONTAINER,
    PAJE_ALIAS,
    PAJE_VALUE,
    PAJE_COLOR,
    PAJE_KEY,
    PAJE_START_TYPE,
    PAJE_END_TYPE,
    PAJE_START,
    PAJE_END,
    PAJE_FILENAME,
    PAJE_FIELDS,
} PajeField;

typedef struct {
    Text name;
    uint32_t word;
} ExtraField;

typedef struct {
    PajeEvent event;
    uint32_t index;
    uint32_t word_of[PAJE_FIELDS]; /* 0, where the id is, if it lacks the field */
    uint32_t words, needed;        /* how many a line has, and how many it cannot do without */
    uint32_t extra_count;
    const ExtraField *extras;
    /* For the reader */
    uint32_t extra_list;
    int kind; /* of type */
    uint32_t size_word, tag_word;
    uint32_t communicator_word, leads_word; /* each is the first of two; see below */
} Definition;

/* The extra fields in which we write a call's collective, and by how much a message's logical times
 * come before its own. */
#define COLLECTIVE_FIELDS_IN_PAJE "Communicator IsRoot"
#define LEAD_FIELDS_IN_PAJE "SendLead ReceiveLead"

typedef ARRAY(Text) Words;

typedef struct {
    Words words;
    Dict ids;
    Arena arena;
    uint32_t count, first_of_file;
    bool sets_have_details; /* for the reader: some PajeSetState has extra fields */
    bool has_collectives;   /* some line may name one */
    bool inside;
    Text id;
    Definition draft;
    ARRAY(ExtraField) extras;
    char complaint[200];
} PajeHeader;

/* Whether the first line that is no comment begins a definition. */
bool paje_has_header(Text head);

/* Removes quotes and comments. The line needs the scanner's padding. */
void paje_split(const Scanner *scanner, Text line, Words *words);

/* Reads a line that starts with %. Returns the definition that it completes, if any, and leaves a
 * complaint if it is wrong. */
Definition *paje_header_line(PajeHeader *header, Text line);
const Definition *paje_definition(const PajeHeader *header, Text id);
void paje_header_free(PajeHeader *header);

/* Empty if the definition or the line lacks it. */
static inline Text paje_field(const Definition *definition, const Words *words, PajeField field)
{
    size_t word = definition->word_of[field];
    return word && word < words->count ? words->at[word] : TEXT("");
}
