/* What a program that writes Paje means by its records. The format itself names no time unit, no
 * rank and no MPI call. A new producer is a file in this folder and a row in table.c. */
#pragma once

#include "load/builder.h"

/* Paje has no word for a counter whose steps add up, so we begin the alias of one with this. */
#define INCREASE_PREFIX "increase-"

/* A type that the producer defines, by its name or its alias. */
typedef struct {
    const char *name;
    bool identifies; /* no other producer has it, so it tells who wrote the file */
    int priority;    /* above 0 if its states say what a worker does; see trace/main_type.h */
} KnownType;

/* What a link's value says about its message. */
typedef struct {
    int64_t bytes, tag;
    uint8_t known; /* HAS_BYTES and HAS_TAG */
} LinkValue;

/* The file, as far as it is read. */
typedef struct {
    Builder *builder;
    Text preamble; /* the comments before its header */
} PajeInput;

/* A producer is recognised by its comment, or by a type that identifies it, whichever comes first.
 * A hook that is NULL does what UNKNOWN_PRODUCER's does, if that has one. */
typedef struct PajeProducer {
    const char *name;
    int unit_decimals;      /* its times are in 10^-this seconds */
    const char *comment;    /* a word that it writes in a comment before the header */
    const KnownType *types; /* NULL, or ends with a NULL name */

    /* The rank in the container's own name or alias, or NO_RANK. */
    int32_t (*rank)(Text name, Text alias);
    /* Completes each type that the file defines once the producer is recognised. */
    void (*describe_type)(const Trace *trace, Type *type);
    /* The role of a state. Without this, only the names that mean the same everywhere have one. */
    Role (*role)(const Trace *trace, const Type *type, Text name, Text alias);
    /* Learns of a value that the file defines. */
    void (*define_value)(PajeInput input, Text name, Place place);
    LinkValue (*read_link_value)(Text value);
    /* Finds a message's tag in the key of its link. Any thread may call it at any time. */
    bool (*read_link_key)(Text key, int64_t *tag);
    /* What follows its name in a summary, such as ", in replay mode". */
    const char *(*mode)(const Trace *trace);
    /* Mends what can be mended only once the whole trace is read, and adds facts. */
    void (*finish)(PajeInput input);
} PajeProducer;

/* The number between a prefix and a suffix, or NO_RANK. Without a suffix, a word must end there. */
static inline int32_t producer_number_between(Text text, const char *prefix, const char *suffix)
{
    uint64_t number;
    bool found = text_take(&text, prefix) && number_take_unsigned(&text, &number) &&
                 number <= INT32_MAX &&
                 (suffix ? text_starts(text, suffix)
                         : !text.size || !is_word(text.at[0]) || text.at[0] == '_');
    return found ? (int32_t)number : NO_RANK;
}
