/* Who wrote an archive, and what its regions mean. */
#pragma once

#include "parsers/otf2/read/definitions.h"
#include "trace/role.h"

/* What a thread does in a region, as far as its team is concerned. Those up to CONSTRUCT_TASK are
 * the values of the event that tells of it. */
typedef enum {
    CONSTRUCT_NONE,
    CONSTRUCT_BARRIER,
    CONSTRUCT_TASK_WAIT,
    CONSTRUCT_TASK,
    CONSTRUCT_LOCK, /* it asks for one */
} Construct;

typedef struct {
    Role role; /* on a host */
    Construct construct;
    bool is_anywhere; /* it is the tracer's frame around any code, so it names no place */
} RegionMeaning;

typedef struct {
    const char *name;
    const char *creator; /* how the anchor's creator begins, or NULL */
    const char *region;  /* or else one that it always defines */
    /* For a region that is no MPI call. */
    RegionMeaning (*meaning)(const Definition *region, Text name);
    bool maps_ids;         /* a location's events mean nothing without its own definitions */
    bool encloses_threads; /* in a region, so that the time outside all is none of the program's */
    bool after_init;       /* see Type */
    const char *lost_halves; /* why messages lack a half even in a sound archive, or NULL */
} ArchiveProducer;

/* Never NULL; an unknown one has no name. */
const ArchiveProducer *producers_recognise(Text creator, const Definitions *definitions);
RegionMeaning producers_meaning(const ArchiveProducer *producer, const Definition *region,
                                Text name);
/* For a region that a device runs. */
Role producers_role_on_device(const Definition *region, Text name);
