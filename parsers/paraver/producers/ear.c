/* EAR's job visualiser, which writes the energy and performance counters of a job. */
#include "parsers/paraver/producers/producer.h"
#include "parsers/paraver/producers/signs.h"
#include "parsers/paraver/producers/unknown.h"

static bool recognise(const Trace *trace)
{
    return signs_labelled(trace, "DC_NODE_POWER_W") != NO_TYPE;
}

static void describe(Trace *trace, Buffer *title)
{
    buffer_string(title, ", with counters only");
    unknown_take_as_counters(trace);
    trace_add_fact(trace, "Values",
                   TEXT("are as recorded, and EAR writes fractions times a million"));
    /* Its one Running state only spans the job. */
    EACH (lane, trace->lanes)
        lane->duty = DUTY_HELPER;
}

const ParaverProducer EAR_PRODUCER = {
    .name = "EAR",
    .recognise = recognise,
    .describe = describe,
    .habits = 1ULL << PROBLEM_CUT_LINE, /* it never ends its last line */
};
