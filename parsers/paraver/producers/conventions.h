/* The numbers that Extrae gives to states and event types. Other producers of Paraver
 * use the same ones, since the tools around the format expect them. */
#pragma once

#include "trace/trace.h"

enum {
    STATE_IDLE,
    STATE_RUNNING,
    STATE_NOT_CREATED,
    STATE_TRACING_OFF = 14,
    STATE_MEMORY_TRANSFER = 17
};
enum {
    APPLICATION_TYPE = 40000001, /* is set when a process begins, and cleared when it ends */
    FIRST_MPI_TYPE = 50000001,   /* point-to-point calls, then collectives, then all others */
    MPI_COLLECTIVE_TYPE = 50000002,
    SENT_TYPE = 50100001,
    RECEIVED_TYPE = 50100002,
    ROOT_TYPE = 50100003,
    COMMUNICATOR_TYPE = 50100004,
    UNPAIRED_TYPE = 50100999, /* is ranklet's own */
    USER_FUNCTION_TYPE = 60000019,
    USER_LINE_TYPE = 60000119,
};

/* How long an event says something, where its meaning does not tell. */
typedef enum {
    LASTS_BY_MEANING,
    LASTS_AN_INSTANT,  /* a sample or another measurement */
    LASTS_AS_ITS_CALL, /* it comes with the entry into an MPI call */
    LASTS_UNTIL_NEXT,  /* a setting, of which 0 is one more value */
} Lasting;

/* A range of event types. */
typedef struct {
    uint32_t first, last;
    Meaning meaning;
    Lasting lasting;
    const char *name;  /* for a trace with no label; formulas know a counter by it in any trace */
    const char *label; /* the row holds only for a type whose label begins so */
    bool unlisted;     /* a counter only when --type names it */
    uint32_t launcher; /* see Type.launcher */
    uint32_t lines_of; /* for source lines: the type of frame that the first of them is for */
} Convention;

/* A number that has no convention gets a plain one. */
Convention conventions_of_type(uint32_t number);
/* The same with the type's label, which tells apart the uses of a number that has several. */
Convention conventions_of_labelled(uint32_t number, Text label);
Role conventions_state_role(uint64_t number);
/* NULL for a number that has no usual name. */
const char *conventions_state_name(uint64_t number);

/* The label of a function or a source line, without the shortening that Extrae adds. */
Text conventions_full_label(Text label);
/* The site that a label such as "71 (balance.F90, epoch2d)" names, or 0. */
uint32_t conventions_site(Trace *trace, Text label);
/* A counter's name without the description in its label. */
Text conventions_counter_name(Text label);
