/* Reads a Paje file that we wrote from a Paraver trace as that trace again.
 *
 * Paje has no way to say what Paraver's numbers mean. So the file carries the header and the labels
 * in comments, has the numbers in its aliases, and has the rest of each record in extra fields.
 * Each line is spelled back into Paraver, and the producer makes MPI calls, counters and the like
 * anew. The file's own copies of those are for other tools. */
#pragma once

#include "parsers/paraver/paraver.h"

/* The file's first lines. */
#define IN_PAJE_SIGNATURE "# time unit: s\n# ranklet: a Paraver trace in Paje\n"

/* A lane's alias ends in "_application:task:thread", a state's is "s" and its number, and an event
 * type's "e", its number, "." and its precision. These are the ids of the lines that are read. */
enum {
    IN_PAJE_END = 7,          /* PajeDestroyContainer */
    IN_PAJE_NEXT_EVENT = 13,  /* of the same record */
    IN_PAJE_STATE = 50,       /* with IN_PAJE_STATE_FIELDS */
    IN_PAJE_FIRST_EVENT = 53, /* and so on */
    IN_PAJE_MESSAGE = 57,
};

#define IN_PAJE_STATE_FIELDS "CPU End"
#define IN_PAJE_EVENT_FIELDS "CPU"
#define IN_PAJE_MESSAGE_FIELDS "Size Tag CPU LogicalSend ToCPU To LogicalReceive Receive"

typedef struct {
    Paraver *paraver;
    Buffer *texts; /* by worker */
} InPaje;

bool in_paje_probe(Text head);
InPaje in_paje_new(Paraver *paraver);
/* A SourceSplitter that keeps the events of one record together. */
size_t in_paje_split(void *context, Text text);
void in_paje_parse_block(void *context, Batch *batch);
void in_paje_end(InPaje *paje);
