#include "parsers/roles.h"

#include "parsers/mpi_calls.h"

static const struct {
    const char *name;
    Role role;
} USUAL_STATES[] = {
    {"computing", ROLE_COMPUTE}, {"execute", ROLE_COMPUTE},  {"action_compute", ROLE_COMPUTE},
    {"Executing", ROLE_COMPUTE}, {"Working", ROLE_COMPUTE},  {"Running", ROLE_COMPUTE},
    {"Idle", ROLE_IDLE},         {"Sleeping", ROLE_IDLE},    {"sleeping", ROLE_IDLE},
    {"Blocked", ROLE_IDLE},      {"Not created", ROLE_IDLE}, {"Nothing", ROLE_IDLE},
};

Role roles_of_usual_state(Text name)
{
    for (size_t i = 0; i < COUNT(USUAL_STATES); i++)
        if (text_is(name, USUAL_STATES[i].name))
            return USUAL_STATES[i].role;
    return ROLE_NONE;
}

Role roles_of_any_producer(Text name)
{
    Role role = roles_of_usual_state(name);
    return role ? role : mpi_calls_role(name);
}

void roles_give(Trace *trace, Name name, Role role)
{
    NameInfo *info = &trace->names.list.at[name];
    info->role = (uint8_t)role;
    info->traits = role > ROLE_MPI ? mpi_calls_traits(info->text) : 0;
    info->reduces = role == ROLE_ALL_TO_ALL && text_ends(info->text, "educe");
    /* Plain computing is called Running, Working or the like, and a task after its kernel. A
     * profiler of operators has only tasks, be they called aten::embedding. */
    info->is_task = role == ROLE_COMPUTE && (trace->offloads || !text_ends(info->text, "ing"));
}

bool roles_give_mpi(Trace *trace, Name name)
{
    Role role = mpi_calls_role(trace_text(trace, name));
    if (role)
        roles_give(trace, name, role);
    return role != ROLE_NONE;
}

void roles_mark_iteration(Trace *trace, Name name)
{
    Text text = trace_text(trace, name);
    Name family = trace_name(trace, text_cut(&text, '#'));
    trace->names.list.at[name].is_iteration = true;
    trace->names.list.at[name].family = family;
}

void roles_mark_numbered_lanes(Trace *trace)
{
    EACH (lane, trace->lanes)
        lane->numbered = text_starts(trace_text(trace, lane->label), "THREAD ");
}
