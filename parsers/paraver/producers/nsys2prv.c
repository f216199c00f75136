/* nsys2prv, which converts a report of NVIDIA's Nsight Systems. It writes only events. */
#include "parsers/paraver/producers/layers.h"
#include "parsers/paraver/producers/producer.h"
#include "parsers/paraver/producers/signs.h"
#include "parsers/paraver/producers/streams.h"

enum { CUDA_CALL = 63000000, CORRELATION = 9200, NVTX_RANGE = 9003 };

static bool recognise(const Trace *trace)
{
    bool has_own =
        signs_type(trace, CORRELATION) != NO_TYPE || signs_type(trace, NVTX_RANGE) != NO_TYPE;
    return !signs_have_states(trace) && (signs_declare(trace, CORRELATION, "Correlation") ||
                                         signs_declare(trace, NVTX_RANGE, "NVTX") ||
                                         (has_own && signs_type(trace, CUDA_CALL) != NO_TYPE));
}

static void describe(Trace *trace, Buffer *title)
{
    (void)title;
    streams_describe(trace);
    layers_add(trace, (Layer){.type = PARAVER_MPI});
    layers_add(trace, (Layer){.type = signs_type(trace, CUDA_CALL)});
    trace->activity.rest = layers_name(trace, "Host code", ROLE_COMPUTE);
    layers_finish(trace, "Idle", true);
}

const ParaverProducer NSYS2PRV_PRODUCER = {
    .name = "nsys2prv, from Nsight Systems",
    .recognise = recognise,
    .describe = describe,
    /* It writes one category of events after another. */
    .habits = 1ULL << PROBLEM_LATE,
};
