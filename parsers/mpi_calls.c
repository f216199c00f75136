#include "parsers/mpi_calls.h"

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

Role mpi_calls_role(Text name)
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
