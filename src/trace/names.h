/* Interned text, with what is known about each name. */
#pragma once

#include "base/dict.h"
#include "base/work.h"
#include "trace/problems.h"
#include "trace/role.h"

/* Ids depend on the order of reading, so nothing that is shown may depend on them. */
typedef uint32_t Name;
enum { NO_NAME = 0 };

/* 0xRRGGBB with HAS_COLOUR added, or 0. */
typedef uint32_t Colour;
enum { HAS_COLOUR = 1 << 24 };

/* Where a name can be written as it is. */
typedef enum {
    PLAIN_NOWHERE,
    PLAIN_FOR_PROGRAMS, /* printable ASCII that CSV and JSON need not escape */
    PLAIN_FOR_ALL,      /* nor need Markdown, and it is neither mangled nor long */
} Plainness;

typedef struct {
    Text text; /* has a terminator */
    Colour colour;
    Name family; /* what it is without the number of its iteration, or NO_NAME */
    uint8_t role;
    uint8_t traits;    /* of an MPI call */
    bool reduces;      /* a collective that combines values */
    bool is_task;      /* one kind of computing among several */
    bool is_iteration; /* a state that spans one turn of the main loop, as ProfilerStep does */
    bool is_unknown;   /* stands for any function that the tracer could not name */
    bool is_gap;       /* of a type that is made from events */
    uint8_t plainness;
} NameInfo;

typedef struct {
    ARRAY(NameInfo) list;
    Dict ids;
    Arena text;
    size_t checked; /* for their encoding, so far */
} Names;

void names_init(Names *names);
/* The empty text is NO_NAME. */
Name names_add(Names *names, Text text);
/* Writes the text of an item, which is not empty and no other item's. Returns its size. */
typedef size_t NameSpeller(const void *context, size_t item, char *text);
/* Adds many short names on all threads, one for each of `ids`, which it sets. `longest` is the room
 * for one. */
void names_add_all(Names *names, NameSpeller *speller, const void *context, size_t longest,
                   Ids *ids, Work *work);
Name names_find(const Names *names, Text text);
/* Adds a problem for each name that is not UTF-8, of those added since the last call. */
void names_check(Names *names, Problems *problems, Place place);
/* Checks the rest, and puts \xe9 in the place of each stray byte, so that a name can be asked for
 * as it is shown. Its bytes still find it. */
void names_finish(Names *names, Problems *problems);
void names_free(Names *names);
