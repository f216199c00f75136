/* An archive while it is read. All that events refer to is made from the definitions beforehand, so
 * that the locations can be read at once and need no lock. */
#pragma once

#include "load/reading.h"
#include "parsers/otf2/read/clock.h"
#include "parsers/otf2/read/producers.h"

/* The types that every archive has, by their ids. */
enum {
    TYPE_REGION,
    TYPE_EVENTS, /* the track that all events of a lane share */
    TYPE_MESSAGE,
    /* States that are told by other records than regions. They are layers of the Activity. */
    TYPE_MEASUREMENT,
    TYPE_TEAM,
    TYPE_TRANSFER,
    TYPE_THREAD,
    FIXED_TYPES,
};

typedef struct {
    Name name;
    uint32_t site;
    uint32_t place;    /* among the definitions */
    uint8_t construct; /* a Construct */
    bool is_mpi, is_openmp;
    bool is_defined;
} Region;

/* A communicator of MPI. */
typedef struct {
    Name name;
    const Definition *groups[2]; /* the second is NULL unless it is an intercommunicator */
    _Atomic int32_t user;        /* of MPI_COMM_SELF: the lowest rank that has a collective on it */
} Comm;

/* A type of events, and the lists by which a row says that it has one of them. */
typedef struct {
    TypeId type;
    uint32_t shapes[2]; /* for a value that is not negative, and for one that is */
    uint32_t fields;    /* the list of its extra fields, or 0 */
} EventType;

typedef struct {
    EventType events; /* with `is_real`, only its type is set, and is a counter */
    bool is_real;
    double factor;
} Metric;

/* The receives of one sender that lie together. */
typedef struct {
    uint32_t sender, location;
    size_t first, end;
} ReceiveRun;

typedef ARRAY(ReceiveRun) ReceiveRuns;

typedef struct {
    uint64_t request;
    Time time;
} LoosePosting;

typedef struct {
    uint64_t id;
    LaneId lane;
    int32_t rank;
    bool is_device, is_first_thread;
    uint64_t bytes; /* of its events */
    Place file;     /* the same; NO_PLACE if they are not read */
    bool has_definitions;
    bool is_begun, is_cut, is_unread;
    Time last; /* of its records */

    /* The halves of its messages; see halves.h */
    Series sends, receives;
    ReceiveRuns runs;
    atomic_size_t unpacked_runs;
    ARRAY(size_t) cancelled;   /* rows of sends */
    ARRAY(LoosePosting) loose; /* of receives that another thread may have completed */
} Location;

typedef struct {
    Builder *builder;
    Trace *trace;
    const char *anchor;
    Text stem; /* the anchor's path without its extension */
    uint64_t event_chunk, definition_chunk;
    Definitions definitions;
    const ArchiveProducer *producer;
    Clock clock;

    /* By the place of their definitions */
    ARRAY(Location) locations;
    Region *regions;
    Comm *comms;
    Metric *metrics;
    uint32_t *metric_shapes;  /* of a class whose members can share a row, or 0 */
    uint32_t *attributes;     /* a list with the attribute's name */
    EventType *parameters[2]; /* with numbers, and with texts */

    ARRAY(Region) by_id; /* the regions whose ids are small */
    Region undefined_region;
    Dict sides;            /* has each intercommunicator with the ranks on its second side */
    EventType *events;     /* by EventKind */
    Ids sample_shapes;     /* by the depth of the stack, less one */
    uint32_t sample_table; /* of labels; the next one has the lines' */
    uint32_t collective_fields[2]; /* without a root, and with one */
    uint32_t transfer_fields;
    Name tracing_off, idle, transfer, outside;

    /* What the locations have turned out to hold */
    atomic_bool *used_types;
    atomic_bool *used_fields[KIND_MESSAGE]; /* by list */
    atomic_bool *run_on_device;             /* by region */
    atomic_bool *decreases;                 /* by type: a total that is none */
    Arena arena;
} Archive;

/* It is read first, so that the threads do not take the memory from each other. */
static inline void flag_raise(atomic_bool *flag)
{
    if (RARELY(!atomic_load_explicit(flag, memory_order_relaxed)))
        atomic_store_explicit(flag, true, memory_order_relaxed);
}

static inline const Definition *archive_find(const Archive *archive, DefinitionKind kind,
                                             uint64_t id)
{
    return definitions_find(&archive->definitions, kind, id);
}

static inline size_t archive_place(const Archive *archive, DefinitionKind kind,
                                   const Definition *definition)
{
    return definitions_place(&archive->definitions, kind, definition);
}

static inline Text archive_string(const Archive *archive, OTF2_StringRef id)
{
    return definitions_string(&archive->definitions, id);
}

/* Zeroed, and freed with the archive. */
static inline void *archive_array(Archive *archive, size_t count, size_t size)
{
    return memset(arena_get(&archive->arena, count * size + 1), 0, count * size);
}
