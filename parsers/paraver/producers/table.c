#include "parsers/paraver/producers/table.h"

/* Several build on Extrae or imitate it, so they come before it. */
/* clang-format off */
#define PRODUCERS(X) \
    X(RANKLET_PRODUCER) \
    X(OVNI_PRODUCER) \
    X(NSYS2PRV_PRODUCER) \
    X(EAR_PRODUCER) \
    X(COMPSS_PRODUCER) \
    X(DIMEMAS_PRODUCER) \
    X(EXTRAE_PRODUCER) \
    X(UNKNOWN_PARAVER_PRODUCER)
/* clang-format on */

#define DECLARE(producer) extern const ParaverProducer producer;
PRODUCERS(DECLARE)

#define LIST(producer) &producer,
static const ParaverProducer *const TABLE[] = {PRODUCERS(LIST)};

static const ParaverProducer *producer_of(const Trace *trace)
{
    size_t row = 0;
    while (TABLE[row]->recognise && !TABLE[row]->recognise(trace))
        row++;
    return TABLE[row];
}

static bool keeps_a_lane(const Trace *trace)
{
    EACH (lane, trace->lanes)
        if (!lane->dropped)
            return true;
    return !trace->lanes.count;
}

bool paraver_producer_describe(Trace *trace, Error *error)
{
    const ParaverProducer *producer = producer_of(trace);
    if (producer->late_ranks && !keeps_a_lane(trace))
        return FAIL(error, ERROR_USAGE,
                    "--only kept no lane; the ranks of a trace from %s are known only once it is "
                    "read, so choose its lanes with --lane, or leave out --only",
                    producer->name);
    Buffer title = {0};
    buffer_string(&title, producer->name ? producer->name : "unknown");
    producer->describe(trace, &title);
    trace_add_fact(trace, "Producer", buffer_text(&title));
    buffer_free(&title);
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        if (producer->habits >> kind & 1)
            problems_forget(&trace->problems, kind);
    return true;
}
