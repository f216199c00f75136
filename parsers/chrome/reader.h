/* What all threads share while they read Chrome's JSON. Records go on piles (load/pile.h), since
 * they are in no order, and the names of lanes and even the start of the clock may follow them.
 * Lanes, types and tracks are made at the end. */
#pragma once

#include "load/builder.h"
#include "parsers/chrome/json.h"

enum { POSITION_BITS = 44 };

/* A pid or a tid: twice its number, or twice its text's name and one. */
typedef int64_t Owner;
/* As a tid it stands for the process itself, and as a pid too for the file. */
enum { NO_OWNER = -1 };

typedef struct {
    int64_t file;
    Owner process, thread;
} ThreadKey;

/* What metadata events say of a thread or a process. */
typedef enum {
    LABEL_NAME,
    LABEL_REMARK,
    LABEL_ORDER,
    LABEL_KINDS,
    LABEL_NOTE, /* of the whole trace; see type_note.h */
} LabelKind;

typedef struct {
    ThreadKey key;
    Name labels[LABEL_KINDS];
    atomic_bool is_used; /* some record is on it */
    bool on_device;      /* some are of a GPU */
    bool on_host;        /* some are frames of a host's stack */
    bool does_work;      /* some of its states are the program's */
    bool is_further;     /* it only holds further states of a lane; see lanes.c */
    Name category;       /* of its states: the first by name */
    LaneId lane;
} Thread;

/* A group of ranks, as the file declares it. */
typedef struct {
    Text name;
    Ids ranks;
} RankGroup;

/* From this position on, the lines that records give count from that one. */
typedef struct {
    int64_t position;
    Place line;
} LineMark;

typedef struct {
    const struct ChromeProducer *producer;
    uint32_t thread; /* that stands for all of it */
    int32_t rank;
    int64_t world_size; /* or 0 */
    ARRAY(RankGroup) groups;
    atomic_bool is_unwanted; /* by --only, so its records need not be kept */
    bool has_base, has_leader;
    bool is_unfinished;    /* it is cut, or the load was stopped in it */
    int64_t base_ns;       /* what its times count from */
    Time earliest, latest; /* in its own times */
    Time shift;            /* from those to the trace's */
} TraceFile;

/* The names that some thread has added already. Every thread asks once for each name, so the asking
 * is spread over many locks. */
typedef struct {
    pthread_mutex_t lock;
    Dict names;
} NameShard;

enum { NAME_SHARDS = 64 };

typedef struct {
    Builder *builder;
    Trace *trace;
    const struct ChromeProducer *producer; /* that of the first file */
    int decimals;                          /* of a microsecond, in one tick */
    ARRAY(TraceFile) files;                /* as in the trace */
    ARRAY(LineMark) lines;
    Arena arena;
    bool is_cut;       /* some file ends among its events */
    bool is_some_part; /* it says that it is a cut */
    bool has_ranks;
    bool lacks_ranks; /* some of the run's have no file */

    pthread_mutex_t lock; /* of what follows, and of the trace's names and lists */
    ARRAY(Thread) threads;
    Dict thread_ids;
    NameShard shards[NAME_SHARDS];
} Reader;

static inline int64_t position_of(size_t file, uint64_t offset)
{
    return (int64_t)((uint64_t)file << POSITION_BITS | offset);
}

static inline bool owner_is_number(Owner owner)
{
    return !(owner & 1);
}

void reader_init(Reader *reader, Builder *builder);

/* Any thread may call these three. */
Name reader_name(Reader *reader, Text text);
uint32_t reader_list(Reader *reader, const Name *names, size_t count);
uint32_t reader_thread(Reader *reader, ThreadKey key);

/* The place of a record that gives that line. */
Place reader_place(const Reader *reader, int64_t position, int64_t line);
/* Its number or its text, in the trace's arena. */
Text reader_spell_owner(const Reader *reader, Owner owner);
void reader_free(Reader *reader);
