#include "parsers/mpi_calls.h"

typedef struct {
    Role role;
    uint8_t traits;
    const char *calls;
} Calls;

/* An I in front of a collective's name makes it the posted form. */
static const Calls CALLS[] = {
    {ROLE_INIT, 0, "Init Init_thread"},
    {ROLE_FINALIZE, 0, "Finalize"},
    {ROLE_NEW_COMMUNICATOR, 0,
     "Comm_create Comm_create_group Comm_dup Comm_dup_with_info Comm_split Comm_split_type "
     "Comm_spawn Comm_spawn_multiple Comm_accept Comm_connect Cart_create Cart_sub Graph_create "
     "Dist_graph_create Dist_graph_create_adjacent Intercomm_create Intercomm_merge"},
    {ROLE_ONE_SIDED, 0,
     "Win_create Win_create_dynamic Win_allocate Win_allocate_shared Win_free Win_fence Win_start "
     "Win_complete Win_wait Win_lock Win_lock_all Win_unlock Win_unlock_all Win_flush "
     "Win_flush_all Win_flush_local Win_flush_local_all Put Get Accumulate Get_accumulate "
     "Fetch_and_op Compare_and_swap"},
    {ROLE_SHARED_FILE, 0,
     "File_open File_close File_sync File_set_view File_set_size File_read_all File_write_all "
     "File_read_at_all File_write_at_all File_read_ordered File_write_ordered File_read_all_begin "
     "File_read_all_end File_write_all_begin File_write_all_end File_read_at_all_begin "
     "File_read_at_all_end File_write_at_all_begin File_write_at_all_end File_read_ordered_begin "
     "File_read_ordered_end File_write_ordered_begin File_write_ordered_end"},
    {ROLE_SEND, 0, "Send Rsend"},
    {ROLE_SEND, TRAIT_SYNCHRONOUS, "Ssend"},
    {ROLE_SEND, TRAIT_BUFFERED, "Bsend"},
    {ROLE_RECEIVE, 0, "Recv Mrecv"},
    {ROLE_EXCHANGE, 0, "Sendrecv Sendrecv_replace"},
    {ROLE_POST_SEND, 0, "Isend Irsend"},
    {ROLE_POST_SEND, TRAIT_SYNCHRONOUS, "Issend"},
    {ROLE_POST_SEND, TRAIT_BUFFERED, "Ibsend"},
    {ROLE_POST_RECEIVE, 0, "Irecv Imrecv"},
    {ROLE_START, 0, "Start Startall Isendrecv Isendrecv_replace"},
    {ROLE_PROBE, 0, "Probe Mprobe"},
    {ROLE_TEST, TRAIT_SINGLE, "Test Testany"},
    {ROLE_TEST, 0, "Testall Testsome Iprobe Improbe Request_get_status"},
    {ROLE_WAIT, TRAIT_SINGLE, "Wait Waitany"},
    {ROLE_WAIT, 0, "Waitall Waitsome"},
    {ROLE_ALL_TO_ALL, 0, "Barrier Allreduce Allgather Alltoall Reduce_scatter_block"},
    {ROLE_ALL_TO_ALL, TRAIT_SPARSE, "Allgatherv Alltoallv Alltoallw Reduce_scatter"},
    {ROLE_NEIGHBOURS, 0,
     "Neighbor_allgather Neighbor_allgatherv Neighbor_alltoall Neighbor_alltoallv "
     "Neighbor_alltoallw"},
    {ROLE_SCAN, 0, "Scan Exscan"},
    {ROLE_FROM_ROOT, 0, "Bcast"},
    {ROLE_FROM_ROOT, TRAIT_PIECES, "Scatter"},
    {ROLE_FROM_ROOT, TRAIT_PIECES | TRAIT_SPARSE, "Scatterv"},
    {ROLE_TO_ROOT, 0, "Reduce"},
    {ROLE_TO_ROOT, TRAIT_PIECES, "Gather"},
    {ROLE_TO_ROOT, TRAIT_PIECES | TRAIT_SPARSE, "Gatherv"},
};

static Calls look_up(const char *call)
{
    for (size_t i = 0; i < COUNT(CALLS); i++) {
        for (Text calls = text_of(CALLS[i].calls); calls.size;) {
            Text word = text_word(&calls);
            if (text_is_folded(word, call))
                return CALLS[i];
            if (CALLS[i].role >= ROLE_ALL_TO_ALL && (call[0] | 32) == 'i' &&
                text_is_folded(word, call + 1))
                return (Calls){CALLS[i].role, CALLS[i].traits | TRAIT_POSTED};
        }
    }
    return (Calls){ROLE_MPI};
}

static Calls find(Text name)
{
    name = text_word(&name);
    name = text_cut(&name, '(');
    /* Fortran's names end in "_", and those of the calls with large counts in "_c". */
    name.size -= text_ends(name, "_c") ? 2 : text_ends(name, "_");
    char call[32] = {0};
    memcpy(call, name.at, MIN(name.size, sizeof call - 1));
    return look_up(call);
}

Role mpi_calls_role_of_bare(Text name)
{
    return find(name).role;
}

uint8_t mpi_calls_traits(Text name)
{
    Calls bare = find(name);
    return bare.role == ROLE_MPI && text_skip_past(&name, "_") ? find(name).traits : bare.traits;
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
