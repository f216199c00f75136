/* COMPSs and PyCOMPSs, a task runtime that records through Extrae. Its threads are Running for as
 * long as they exist, and only tasks are work. */
#include "parsers/paraver/producers/layers.h"
#include "parsers/paraver/producers/producer.h"
#include "parsers/paraver/producers/signs.h"

enum { TASK_TYPE = 8000000, RUNTIME_TYPE = 8000001, TASK_ID_TYPE = 8000002 };

/* Programs may use such numbers for events of their own, so the number alone is no sign. */
static bool recognise(const Trace *trace)
{
    return (signs_declare(trace, TASK_TYPE, "Task") &&
            signs_declare(trace, RUNTIME_TYPE, "Runtime")) ||
           (signs_type(trace, TASK_TYPE) != NO_TYPE && signs_type(trace, RUNTIME_TYPE) != NO_TYPE &&
            signs_type(trace, TASK_ID_TYPE) != NO_TYPE);
}

/* The first process is the master, and the first thread of each other one serves its executors.
 * Later versions have more helpers, but also name every thread. */
static bool is_executor(const Trace *trace, LaneId id)
{
    const Lane *lane = &trace->lanes.at[id];
    if (!lane->numbered)
        return text_starts(trace_text(trace, lane->label), "EXECUTOR");
    return lane->rank > 0 && lane->position &&
           trace->lanes.at[trace->order.at[lane->position - 1]].rank == lane->rank;
}

static void describe(Trace *trace, Buffer *title)
{
    (void)title;
    TypeId tasks = signs_type(trace, TASK_TYPE);
    EACH (lane, trace->order) {
        bool works = is_executor(trace, *lane) || signs_first_value(trace, *lane, tasks, SIZE_MAX);
        trace->lanes.at[*lane].duty = works ? DUTY_WORKER : DUTY_HELPER;
    }
    layers_add_work(trace, tasks, "Task", false);
    layers_add(trace, (Layer){.type = signs_type(trace, RUNTIME_TYPE)});
    layers_finish(trace, "No task", true);
    /* Its merger shifted only the begin of a Python worker's state to the master's clock. */
    problems_explain(&trace->problems, PROBLEM_INVERTED,
                     "COMPSs before 3.0 damages the states of Python workers so; tasks are sound");
}

const ParaverProducer COMPSS_PRODUCER = {
    .name = "COMPSs",
    .recognise = recognise,
    .describe = describe,
    /* It appends the events of its Python workers to the sorted trace. */
    .habits = 1ULL << PROBLEM_LATE,
};
