/* What a program that writes Chrome's JSON means by it. Every member but the name is optional. */
#pragma once

#include "load/pieces.h"
#include "parsers/chrome/harvest.h"

/* What the states of one `cat` are. Those of an earlier category hide those of a later one. */
typedef struct {
    const char *name;
    Role role;       /* of the names that have none of their own */
    int merge_order; /* see Type */
    bool on_device;
    bool is_pooled;      /* see Layer */
    bool is_bookkeeping; /* of the tracer, and no part of the program */
} Category;

typedef struct ChromeProducer {
    const char *name;
    bool (*recognise)(Text head);
    const Category *categories; /* ending with one that has no name */
    bool is_flat;               /* a file is one rank, and its processes are not worth lanes */
    bool is_converted;          /* from another format, by ranklet */

    /* While the file is read, on any thread. The first two return how many of the first arguments
     * they have taken, which are then no extra fields. */
    size_t (*read_state)(Harvest *harvest, Item *item); /* of an X that has arguments */
    size_t (*read_flow)(Harvest *harvest);
    void (*read_instant)(Harvest *harvest);

    /* Before the tracks are made */
    void (*give_roles)(Reader *reader);
    /* The detail of a collective, on any thread */
    int64_t (*communicator)(const Reader *reader, Text fields);
    /* After the tracks are made */
    void (*describe)(Reader *reader);
} ChromeProducer;
