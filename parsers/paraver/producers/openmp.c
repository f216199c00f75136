#include "parsers/paraver/producers/openmp.h"

#define ANY UINT64_MAX

/* The first row that has a value holds. */
static const struct {
    uint32_t number;
    ThreadStep step;
    uint64_t first, last;
} EVENTS[] = {
    {60000001, STEP_JOIN, 0, 0},
    {60000001, STEP_FORK, 1, ANY},
    {60000018, STEP_END_BODY, 0, 0},
    {60000018, STEP_BODY, 1, ANY},
    {60000005, STEP_LEAVE, 0, 0},
    {60000005, STEP_BARRIER, 1, ANY},
    /* The end of a loop has the value 1 with nowait too, in spite of its label. */
    {60000016, STEP_LEAVE, 0, 0},
    {60000016, STEP_LOOP_END, 1, 1},
    {60000006, STEP_LOCK_REQUEST, 3, 3},
    {60000006, STEP_LOCK_RELEASE, 5, 5},
    {60000006, STEP_LOCK_TAKEN, 6, 6},
    {60000007, STEP_LOCK_REQUEST, 3, 3},
    {60000007, STEP_LOCK_RELEASE, 5, 5},
    {60000007, STEP_LOCK_TAKEN, 6, 6},
    {60000032, STEP_LOCK_NAME, 1, ANY},
    {60000023, STEP_LEAVE, 0, 0}, /* tasks */
    {60000023, STEP_OTHER, 1, ANY},
    {60000022, STEP_LEAVE, 0, 0}, /* taskwait */
    {60000022, STEP_OTHER_WAIT, 1, ANY},
    {60000025, STEP_LEAVE, 0, 0}, /* taskgroup */
    {60000025, STEP_OTHER, 1, 1},
    {60000025, STEP_OTHER_WAIT, 2, 2},
    {60000033, STEP_OTHER_WAIT, 3, 3}, /* ordered */
    {60000033, STEP_LEAVE, 6, 6},

    /* The newer tracer numbers all its constructs in one series. */
    {60002, STEP_JOIN, 0, 0},
    {60002, STEP_FORK, 1, 1},
    {60002, STEP_FORK, 3, 3},
    {60002, STEP_FORK, 5, 5},
    {60012, STEP_END_BODY, 0, 0},
    {60012, STEP_BODY, 1, ANY},
    {60004, STEP_LEAVE, 0, 0},
    {60004, STEP_BARRIER, 26, 27},
    {60004, STEP_OTHER_WAIT, 34, 34}, /* taskwait */
    {60004, STEP_OTHER_WAIT, 37, 37}, /* doacross */
    {60004, STEP_OTHER, 1, ANY},
    {60005, STEP_LOCK_REQUEST, 38, 38},
    {60005, STEP_LOCK_TAKEN, 39, 39},
    {60005, STEP_LOCK_RELEASE, 40, 40},
    {60006, STEP_LOCK_NAME, 1, ANY},
    {60007, STEP_OTHER_WAIT, 41, 41}, /* ordered */
    {60007, STEP_LEAVE, 42, 42},
    {60008, STEP_OTHER_WAIT, 46, 46}, /* taskgroup */
    {60008, STEP_LEAVE, 0, 0},
    {60018, STEP_LEAVE, 0, 0}, /* tasks */
    {60018, STEP_OTHER, 1, ANY},
};

void openmp_describe(Trace *trace)
{
    for (TypeId id = 0; id < trace->types.count; id++) {
        const Type *type = &trace->types.at[id];
        for (size_t i = 0; type->kind == KIND_EVENT && type->used && i < COUNT(EVENTS); i++)
            if (type->number == EVENTS[i].number)
                *PUSH(trace->thread_events) =
                    (ThreadEvent){id, EVENTS[i].step, EVENTS[i].first, EVENTS[i].last};
    }
}
