#include "parsers/roles.h"

static const char *const PREFIXES[] = {"MPI_", "PMPI_", "mpi_", "internal_", "action_"};

static const struct {
    Role role;
    const char *calls;
} CALLS[] = {
    {ROLE_SEND, "Send Ssend Rsend Bsend"},
    {ROLE_RECEIVE, "Recv Mrecv"},
    {ROLE_EXCHANGE, "Sendrecv Sendrecv_replace"},
    {ROLE_POST_SEND, "Isend Issend Irsend Ibsend Start Startall"},
    {ROLE_POST_RECEIVE, "Irecv Imrecv"},
    {ROLE_TEST, "Test Testall Testany Testsome Iprobe Improbe"},
    {ROLE_WAIT, "Wait Waitall Waitany Waitsome"},
    {ROLE_ALL_TO_ALL, "Barrier Allreduce Allgather Allgatherv Alltoall Alltoallv Alltoallw "
                      "Reduce_scatter Reduce_scatter_block"},
    {ROLE_FROM_ROOT, "Bcast Scatter Scatterv"},
    {ROLE_TO_ROOT, "Reduce Gather Gatherv"},
};

static const struct {
    const char *name;
    Role role;
} USUAL_STATES[] = {
    {"computing", ROLE_COMPUTE}, {"execute", ROLE_COMPUTE},  {"action_compute", ROLE_COMPUTE},
    {"Executing", ROLE_COMPUTE}, {"Working", ROLE_COMPUTE},  {"Running", ROLE_COMPUTE},
    {"Idle", ROLE_IDLE},         {"Sleeping", ROLE_IDLE},    {"sleeping", ROLE_IDLE},
    {"Blocked", ROLE_IDLE},      {"Not created", ROLE_IDLE}, {"Nothing", ROLE_IDLE},
};

Role roles_of_mpi_call(Text name)
{
    size_t prefix = 0;
    while (prefix < COUNT(PREFIXES) && !text_take(&name, PREFIXES[prefix]))
        prefix++;
    if (prefix == COUNT(PREFIXES))
        return ROLE_NONE;
    name = text_word(&name);
    char call[32] = {0};
    memcpy(call, name.at, MIN(name.size - text_ends(name, "_"), sizeof call - 1));
    for (size_t i = 0; i < COUNT(CALLS); i++)
        for (Text calls = text_of(CALLS[i].calls); calls.size;)
            if (text_is_folded(text_word(&calls), call))
                return CALLS[i].role;
    return ROLE_MPI;
}

Role roles_of_usual_state(Text name)
{
    for (size_t i = 0; i < COUNT(USUAL_STATES); i++)
        if (text_is(name, USUAL_STATES[i].name))
            return USUAL_STATES[i].role;
    return ROLE_NONE;
}

void roles_give(Trace *trace, Name name, Role role)
{
    NameInfo *info = &trace->names.list.at[name];
    info->role = (uint8_t)role;
    info->reduces = role == ROLE_ALL_TO_ALL && text_ends(info->text, "educe");
    /* Producers call computing as such Running, Working or the like, and a task after its kernel.
     */
    info->is_task = role == ROLE_COMPUTE && !text_ends(info->text, "ing");
}

bool roles_give_mpi(Trace *trace, Name name)
{
    Role role = roles_of_mpi_call(trace_text(trace, name));
    if (role)
        roles_give(trace, name, role);
    return role != ROLE_NONE;
}

void roles_mark_numbered_lanes(Trace *trace)
{
    EACH (lane, trace->lanes)
        lane->numbered = text_starts(trace_text(trace, lane->label), "THREAD ");
}
