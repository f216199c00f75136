#include "parsers/mpich/one_run.h"

#include "load/runs.h"

/* A spawned process logs the same world and rank as one of its parents. */
static bool has_spawned(const Trace *trace)
{
    EACH (name, trace->names.list)
        if (name->text.at && strcasestr(name->text.at, "Comm_spawn"))
            return true;
    return false;
}

static bool are_two_processes(const LogThread *a, const LogThread *b)
{
    return (a->started && b->started) || (a->has_pid && b->has_pid && a->process != b->process);
}

void mpich_check_one_run(Builder *builder, const LogThread *threads)
{
    const Trace *trace = builder->trace;
    if (has_spawned(trace))
        return;
    /* Torn lines make up threads and pids, in the file that has them. */
    bool torn = problems_count(&trace->problems, PROBLEM_TORN);
    Dict owners = {0};
    for (LaneId id = 0; id < trace->lanes.count; id++) {
        const LogThread *thread = &threads[id];
        int64_t rank = trace->lanes.at[id].rank, key[] = {thread->world, rank};
        if (rank == NO_RANK)
            continue;
        uint64_t *owner = dict_put(&owners, 0, KEY(key));
        const LogThread *earlier = *owner ? &threads[*owner - 1] : NULL;
        if (earlier && are_two_processes(earlier, thread) &&
            !(torn && place_file(earlier->first_line) == place_file(thread->first_line)))
            runs_clash(builder, earlier->first_line, thread->first_line,
                       "two processes are rank %ld", (long)rank);
        if (!earlier || thread->started)
            *owner = id + 1;
    }
    dict_free(&owners);
}
