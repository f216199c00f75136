#include "parsers/mpi_calls.h"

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

Role mpi_calls_role_of_bare(Text name)
{
    name = text_word(&name);
    char call[32] = {0};
    memcpy(call, name.at, MIN(name.size - text_ends(name, "_"), sizeof call - 1));
    for (size_t i = 0; i < COUNT(CALLS); i++)
        for (Text calls = text_of(CALLS[i].calls); calls.size;)
            if (text_is_folded(text_word(&calls), call))
                return CALLS[i].role;
    return ROLE_MPI;
}

/* MPI reserves the prefixes in capitals. Fortran's symbols are in small letters, as a program's own
 * names may be, so those need a final underscore or a call that we know. */
Role mpi_calls_role(Text name)
{
    if (text_take(&name, "MPI_") || text_take(&name, "PMPI_"))
        return mpi_calls_role_of_bare(name);
    Role role = text_take(&name, "mpi_") ? mpi_calls_role_of_bare(name) : ROLE_NONE;
    return role != ROLE_MPI || text_ends(text_word(&name), "_") ? role : ROLE_NONE;
}
