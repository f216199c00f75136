/* The Paraver reader's parts. */
#pragma once

#include "parsers/format.h"
#include "parsers/paraver/carried.h"
#include "parsers/paraver/producers/producer.h"

enum { COLLECTIVE_FIELDS = 5, COMMON_STATES = 64 };

/* Lane.key is the application, task and thread, this many bits apart. */
enum { ADDRESS_BITS = 24, APPLICATION_BITS = 15 };
/* Of Paraver.ids and of the batches' cache. Shapes with negative values take one more. */
enum { SPACE_HEADER, SPACE_LANES, SPACE_TYPES, SPACE_STATES, SPACE_COMMUNICATORS, SPACE_SHAPES };

static inline uint64_t paraver_address(uint64_t application, uint64_t task, uint64_t thread)
{
    return (application << ADDRESS_BITS | task) << ADDRESS_BITS | thread;
}

typedef struct {
    uint32_t first, count;
} IdRange;

typedef struct {
    IdRange threads; /* positions among all threads, which are also lane ids unless `sparse` */
    IdRange cpus;
    uint32_t node;
} Task;

typedef ARRAY(Name) Labels;

typedef struct {
    NumberLines numbers;
    ARRAY(uint64_t) fields;
    ARRAY(uint8_t) signs;
    Ids shape;
    Name states[COMMON_STATES];
    char apart[THREADS_APART];
} ParaverWorker;

typedef struct {
    Builder *builder;
    const LoadOptions *options;
    bool has_header;
    bool sparse; /* lanes are made on first use, as the header claims implausibly many */
    ARRAY(IdRange) applications;
    ARRAY(Task) tasks;
    uint64_t cpus;
    Labels thread_labels, node_labels;
    Dict ids; /* of lanes, event types and states */
    uint32_t collective_shape;
    Carried carried;
    bool has_pcf;
    ParaverWorker *workers;
} Paraver;

/* For an application, task and thread. Returns NULL unless the header declares them. */
static inline const Task *paraver_task(const Paraver *paraver, const uint64_t *address)
{
    if (address[0] - 1 >= paraver->applications.count)
        return NULL;
    IdRange tasks = paraver->applications.at[address[0] - 1];
    if (address[1] - 1 >= tasks.count)
        return NULL;
    const Task *task = &paraver->tasks.at[tasks.first + address[1] - 1];
    return address[2] - 1 < task->threads.count ? task : NULL;
}

/* All of these but the last need the turn, except that ACCESS_ORDER is enough for paraver_lane and
 * numbering_state, which add no type. */

bool paraver_read_header(Paraver *paraver, Text line, Place place);
bool paraver_read_communicator(Paraver *paraver, Text line);
void paraver_read_comment(Paraver *paraver, Text line, Place place);
LaneId paraver_lane(Paraver *paraver, const uint64_t *address);

void paraver_read_pcf(Paraver *paraver, Text text, Place place);
void paraver_read_row(Paraver *paraver, Text text, Place place);

void numbering_begin(Paraver *paraver);
TypeId numbering_event_type(Paraver *paraver, uint32_t number);
void numbering_name_type(Paraver *paraver, TypeId type, Text label);
Name numbering_state(Paraver *paraver, uint64_t number);
void numbering_name_state(Paraver *paraver, uint64_t number, Text label);
void numbering_name_value(Paraver *paraver, const Ids *types, uint32_t table, uint64_t value,
                          Text label);
void numbering_end(Paraver *paraver);
USE_RESULT bool numbering_describe(Trace *trace, Error *error);

void paraver_parse_block(void *context, Batch *batch);
