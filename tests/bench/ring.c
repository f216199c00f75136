/* ring DIRECTORY RANKS STEPS writes an OTF2 archive as Score-P would for a solver on a ring: with a
 * cycle clock, clock offsets, attributes that are defined, and each rank's own ids for its regions.
 * A step has 62 records in about 780 bytes. */
#include <otf2/otf2.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAIN, STEP, IRECV, ISEND, WAITALL, ALLREDUCE, FIRST_FUNCTION, REGIONS = 320 };
enum { EMPTY_STRING, WORLD_STRING, THREAD_STRING, FILE_STRING, FIRST_REGION_STRING };
enum { CALLS_PER_STEP = 19, SIDES = 2, HALO_BYTES = 48000, RANKS_PER_NODE = 64 };
enum { CYCLES_PER_STEP = 420000, CALL_CYCLES = 12000, GAP_CYCLES = 600 };

static const uint64_t ORIGIN = 5123456789012345, CYCLES_PER_SECOND = 2394374512;

typedef struct {
    OTF2_EvtWriter *out;
    uint64_t now, random;
    uint32_t rank, ranks;
} Rank;

static uint32_t random_below(Rank *rank, uint32_t limit)
{
    rank->random ^= rank->random << 13;
    rank->random ^= rank->random >> 7;
    rank->random ^= rank->random << 17;
    return (uint32_t)(rank->random % limit);
}

static uint64_t pass(Rank *rank, uint32_t most)
{
    return rank->now += 80 + random_below(rank, most);
}

static uint32_t own_id(uint32_t region, uint32_t rank)
{
    return (region + rank + 1) % REGIONS;
}

static void enter(Rank *rank, uint32_t region)
{
    OTF2_EvtWriter_Enter(rank->out, NULL, pass(rank, GAP_CYCLES), own_id(region, rank->rank));
}

static void leave(Rank *rank, uint32_t region, uint32_t cycles)
{
    OTF2_EvtWriter_Leave(rank->out, NULL, pass(rank, cycles), own_id(region, rank->rank));
}

static uint32_t neighbour(const Rank *rank, uint32_t side)
{
    return (rank->rank + (side ? 1 : rank->ranks - 1)) % rank->ranks;
}

static void exchange(Rank *rank, uint64_t request, uint64_t arrival)
{
    for (uint32_t side = 0; side < SIDES; side++) {
        enter(rank, IRECV);
        OTF2_EvtWriter_MpiIrecvRequest(rank->out, NULL, pass(rank, GAP_CYCLES), request + side);
        leave(rank, IRECV, GAP_CYCLES);
        enter(rank, ISEND);
        OTF2_EvtWriter_MpiIsend(rank->out, NULL, pass(rank, GAP_CYCLES), neighbour(rank, side), 0,
                                side, HALO_BYTES, request + SIDES + side);
        leave(rank, ISEND, GAP_CYCLES);
    }
    enter(rank, WAITALL);
    rank->now = arrival;
    for (uint32_t side = 0; side < SIDES; side++) {
        OTF2_EvtWriter_MpiIrecv(rank->out, NULL, pass(rank, GAP_CYCLES), neighbour(rank, !side), 0,
                                side, HALO_BYTES, request + side);
        OTF2_EvtWriter_MpiIsendComplete(rank->out, NULL, pass(rank, GAP_CYCLES),
                                        request + SIDES + side);
    }
    leave(rank, WAITALL, GAP_CYCLES);
}

static void write_step(Rank *rank, uint64_t step)
{
    uint64_t start = rank->now = ORIGIN + (step + 1) * CYCLES_PER_STEP;
    enter(rank, STEP);
    for (int i = 0; i < CALLS_PER_STEP; i++) {
        uint32_t function = FIRST_FUNCTION + random_below(rank, REGIONS - FIRST_FUNCTION);
        enter(rank, function);
        leave(rank, function, CALL_CYCLES);
    }
    exchange(rank, step * 2 * SIDES + 1, start + (uint64_t)CYCLES_PER_STEP / 4 * 3);
    enter(rank, ALLREDUCE);
    OTF2_EvtWriter_MpiCollectiveBegin(rank->out, NULL, pass(rank, GAP_CYCLES));
    rank->now = start + (uint64_t)CYCLES_PER_STEP / 16 * 15;
    OTF2_EvtWriter_MpiCollectiveEnd(rank->out, NULL, pass(rank, GAP_CYCLES),
                                    OTF2_COLLECTIVE_OP_ALLREDUCE, 0, OTF2_UNDEFINED_UINT32, 8, 8);
    leave(rank, ALLREDUCE, GAP_CYCLES);
    leave(rank, STEP, GAP_CYCLES);
}

static void write_own_definitions(OTF2_Archive *archive, uint32_t rank, uint64_t end)
{
    uint32_t ids[REGIONS];
    for (uint32_t region = 0; region < REGIONS; region++)
        ids[own_id(region, rank)] = region;
    OTF2_DefWriter *out = OTF2_Archive_GetDefWriter(archive, rank);
    OTF2_IdMap *map = OTF2_IdMap_CreateFromUint32Array(REGIONS, ids, false);
    OTF2_DefWriter_WriteMappingTable(out, OTF2_MAPPING_REGION, map);
    OTF2_DefWriter_WriteClockOffset(out, ORIGIN, rank % 8, 0);
    OTF2_DefWriter_WriteClockOffset(out, end, (int64_t)(rank % 8) * 20, 0);
    OTF2_Archive_CloseDefWriter(archive, out);
    OTF2_IdMap_Free(map);
}

/* Returns the number of its records. */
static uint64_t write_rank(OTF2_Archive *archive, uint32_t id, uint32_t ranks, uint64_t steps)
{
    Rank rank = {OTF2_Archive_GetEvtWriter(archive, id), ORIGIN, 88172645463325252 + id, id, ranks};
    uint64_t records = 0;
    enter(&rank, MAIN);
    for (uint64_t step = 0; step < steps; step++)
        write_step(&rank, step);
    leave(&rank, MAIN, GAP_CYCLES);
    OTF2_EvtWriter_GetNumberOfEvents(rank.out, &records);
    OTF2_Archive_CloseEvtWriter(archive, rank.out);
    write_own_definitions(archive, id, rank.now);
    return records;
}

static void define_regions(OTF2_GlobalDefWriter *out)
{
    static const char *const NAMES[] = {"main",      "time_step",   "MPI_Irecv",
                                        "MPI_Isend", "MPI_Waitall", "MPI_Allreduce"};
    for (uint32_t region = 0; region < REGIONS; region++) {
        char text[32];
        snprintf(text, sizeof text, "solve_part_%u", region);
        bool is_mpi = region >= IRECV && region < FIRST_FUNCTION;
        OTF2_StringRef name = FIRST_REGION_STRING + region;
        OTF2_GlobalDefWriter_WriteString(out, name, region < FIRST_FUNCTION ? NAMES[region] : text);
        OTF2_GlobalDefWriter_WriteRegion(out, region, name, name, EMPTY_STRING,
                                         OTF2_REGION_ROLE_FUNCTION,
                                         is_mpi ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_COMPILER, 0,
                                         FILE_STRING, is_mpi ? 0 : 10 * region + 1, 0);
    }
}

static void define_ranks(OTF2_GlobalDefWriter *out, uint32_t ranks, uint64_t records)
{
    uint64_t *members = calloc(ranks, sizeof *members);
    for (uint32_t rank = 0; members && rank < ranks; rank++) {
        char text[32];
        snprintf(text, sizeof text, "MPI Rank %u", rank);
        OTF2_StringRef name = FIRST_REGION_STRING + REGIONS + rank;
        OTF2_GlobalDefWriter_WriteString(out, name, text);
        if (rank % RANKS_PER_NODE == 0)
            OTF2_GlobalDefWriter_WriteSystemTreeNode(out, rank / RANKS_PER_NODE, EMPTY_STRING,
                                                     EMPTY_STRING, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
        OTF2_GlobalDefWriter_WriteLocationGroup(out, rank, name, OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                rank / RANKS_PER_NODE,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(out, rank, THREAD_STRING, OTF2_LOCATION_TYPE_CPU_THREAD,
                                           records, rank);
        members[rank] = rank;
    }
    OTF2_GlobalDefWriter_WriteGroup(out, 0, EMPTY_STRING, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                    OTF2_PARADIGM_MPI, 0, ranks, members);
    OTF2_GlobalDefWriter_WriteGroup(out, 1, EMPTY_STRING, OTF2_GROUP_TYPE_COMM_GROUP,
                                    OTF2_PARADIGM_MPI, 0, ranks, members);
    OTF2_GlobalDefWriter_WriteComm(out, 0, WORLD_STRING, 1, OTF2_UNDEFINED_COMM, 0);
    free(members);
}

static void define(OTF2_Archive *archive, uint32_t ranks, uint64_t steps, uint64_t records)
{
    static const char *const STRINGS[] = {"", "MPI_COMM_WORLD", "Master thread", "solver.c"};
    OTF2_GlobalDefWriter *out = OTF2_Archive_GetGlobalDefWriter(archive);
    OTF2_GlobalDefWriter_WriteClockProperties(
        out, CYCLES_PER_SECOND, ORIGIN, (steps + 2) * CYCLES_PER_STEP, OTF2_UNDEFINED_TIMESTAMP);
    for (OTF2_StringRef id = 0; id < FIRST_REGION_STRING; id++)
        OTF2_GlobalDefWriter_WriteString(out, id, STRINGS[id]);
    OTF2_GlobalDefWriter_WriteAttribute(out, 0, FILE_STRING, EMPTY_STRING, OTF2_TYPE_UINT64);
    define_regions(out);
    define_ranks(out, ranks, records);
}

static OTF2_FlushType always_flush(void *context, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool is_final)
{
    (void)context, (void)type, (void)location, (void)caller, (void)is_final;
    return OTF2_FLUSH;
}

int main(int count, char **arguments)
{
    static const OTF2_FlushCallbacks FLUSHING = {always_flush};
    uint32_t ranks = count == 4 ? (uint32_t)strtoul(arguments[2], NULL, 10) : 0;
    if (!ranks) {
        fputs("usage: ring DIRECTORY RANKS STEPS\n", stderr);
        return 2;
    }
    uint64_t steps = strtoull(arguments[3], NULL, 10), records = 0;
    OTF2_Archive *archive = OTF2_Archive_Open(arguments[1], "traces", OTF2_FILEMODE_WRITE, 1 << 20,
                                              OTF2_CHUNK_SIZE_MIN + 16 * (uint64_t)ranks,
                                              OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!archive || OTF2_Archive_SetFlushCallbacks(archive, &FLUSHING, NULL) ||
        OTF2_Archive_SetSerialCollectiveCallbacks(archive) ||
        OTF2_Archive_SetCreator(archive, "Score-P, imitated") ||
        OTF2_Archive_OpenEvtFiles(archive) || OTF2_Archive_OpenDefFiles(archive))
        return 1;
    for (uint32_t rank = 0; rank < ranks; rank++)
        records = write_rank(archive, rank, ranks, steps);
    OTF2_Archive_CloseEvtFiles(archive);
    OTF2_Archive_CloseDefFiles(archive);
    define(archive, ranks, steps, records);
    return OTF2_Archive_Close(archive) != OTF2_SUCCESS;
}
