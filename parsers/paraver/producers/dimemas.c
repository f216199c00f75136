/* Dimemas, which replays a trace of Extrae on a simulated machine. */
#include "parsers/paraver/producers/extrae.h"

/* It copies the event types of its input, but spells the states in its own way. */
static bool recognise(const Trace *trace)
{
    enum { STATE_FORK_JOIN = 7, STATE_ROUND_TRIP = 29 };
    return trace_number(trace, trace_find_name(trace, TEXT("Sched. and Fork/Join"))) ==
               STATE_FORK_JOIN &&
           trace_number(trace, trace_find_name(trace, TEXT("Round Trip Time"))) == STATE_ROUND_TRIP;
}

const ParaverProducer DIMEMAS_PRODUCER = {
    .name = "Dimemas, a simulation of a run recorded by Extrae",
    .recognise = recognise,
    .describe = extrae_describe,
};
