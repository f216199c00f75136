/* Extrae, BSC's tracer. */
#include "parsers/paraver/producers/extrae.h"

#include "parsers/paraver/producers/layers.h"
#include "parsers/paraver/producers/signs.h"
#include "parsers/paraver/producers/streams.h"

enum {
    TRACING_TYPE = 40000012,
    MODE_TYPE = 40000018,
    CLOCK_TYPE = 40000050,
    MODE_BURSTS = 2,
    FIRST_STATISTIC = 54000000,
    LAST_STATISTIC = 54000099
};

/* Failed tests and probes leave no event. The next that succeeds tells how long they took. Before
 * version 3.7 it told the time between them, and a count of 0 marked the first. */
static const struct {
    int64_t time, count;
    bool either; /* the number has had both meanings */
} POLLS[] = {
    {50000301, 50000300, true},  /* MPI_Iprobe */
    {50000303, 50000302, true},  /* MPI_Request_get_status */
    {50000304, 50000080, false}, /* MPI_Test and its like; later their count */
    {50000305, 50000304, true},  {50000307, 50000306, true}, /* MPI_Improbe */
};

static const struct {
    int64_t first, last;
    const char *words;
} MODES[] = {
    {30000000, 30000199, "sampling"},
    {63000000, 63000099, "CUDA"},
    {63500000, 63500099, "HIP"},
    {64000000, 64200000, "OpenCL"},
};

/* Its start, its mode, the CPU, the process, its parent and depth, the clock, the CPU's interval.
 */
static const int64_t OWN_TYPES[] = {40000002, MODE_TYPE, 40000033,   40000036,
                                    40000037, 40000038,  CLOCK_TYPE, 40000133};

/* It writes its mode and its clock as each process starts. A cut may have only the labels. */
static bool recognise(const Trace *trace)
{
    return signs_declare(trace, MODE_TYPE, "Tracing mode") ||
           signs_type(trace, MODE_TYPE) != NO_TYPE || signs_type(trace, CLOCK_TYPE) != NO_TYPE;
}

static void add_polling(Trace *trace)
{
    trace->types.at[PARAVER_MPI].sums_tests = true;
    for (size_t i = 0; i < COUNT(POLLS); i++) {
        TypeId time = signs_type(trace, POLLS[i].time), count = signs_type(trace, POLLS[i].count);
        bool outside = signs_declare(trace, POLLS[i].time, "outside");
        if (time != NO_TYPE && (outside ? count != NO_TYPE : POLLS[i].either))
            *PUSH(trace->activity.hidden) =
                (HiddenTime){.type = time,
                             .count = count,
                             .outside = outside,
                             .name = layers_name(trace, "Polling MPI", ROLE_POLLING)};
    }
}

static bool has_bursts(const Trace *trace)
{
    /* Each thread says its mode as it starts. A later change shows by the statistics. */
    enum { FIRST_LINES = 64 };
    TypeId mode = signs_type(trace, MODE_TYPE);
    for (LaneId lane = 0; lane < trace->lanes.count; lane++)
        if (signs_first_value(trace, lane, mode, FIRST_LINES) == MODE_BURSTS)
            return true;
    return signs_have(trace, FIRST_STATISTIC, LAST_STATISTIC);
}

/* Only long bursts of computing have states. Between them lie the MPI calls and the short ones. */
static void add_bursts(Trace *trace)
{
    TypeId time = signs_labelled(trace, "Elapsed time in MPI");
    trace->calls_summed = true;
    trace->summary_type = PARAVER_STATES;
    trace->lacks_bursts = time == NO_TYPE || !trace->types.at[time].used;
    if (trace->lacks_bursts)
        return;
    trace->activity.rest = layers_name(trace, "Short bursts", ROLE_COMPUTE);
    *PUSH(trace->activity.hidden) =
        (HiddenTime){.type = time,
                     .count = NO_TYPE,
                     .name = layers_name(trace, "MPI calls", ROLE_SUMMED_MPI),
                     .part_of = trace->activity.rest};
}

void extrae_describe(Trace *trace, Buffer *title)
{
    if (has_bursts(trace)) {
        add_bursts(trace);
        buffer_string(title, ", in burst mode");
    } else if (signs_type(trace, MODE_TYPE) != NO_TYPE) {
        buffer_string(title, ", in detail mode");
    }
    for (size_t i = 0, named = 0; i < COUNT(MODES); i++)
        if (signs_have(trace, MODES[i].first, MODES[i].last))
            buffer_format(title, "%s%s", named++ ? " and " : ", with ", MODES[i].words);
    add_polling(trace);
    for (size_t i = 0; i < COUNT(OWN_TYPES); i++)
        if (signs_type(trace, OWN_TYPES[i]) != NO_TYPE)
            trace->types.at[signs_type(trace, OWN_TYPES[i])].bookkeeping = true;
    if (!streams_describe(trace) && !trace->activity.hidden.count &&
        signs_type(trace, TRACING_TYPE) == NO_TYPE)
        return;
    layers_add(trace, (Layer){.type = PARAVER_MPI});
    layers_add(trace, (Layer){.type = PARAVER_STATES});
    layers_finish(trace, "Idle", true);
}

const ParaverProducer EXTRAE_PRODUCER = {
    .name = "Extrae",
    .recognise = recognise,
    .describe = extrae_describe,
};
