#include "parsers/otf2/read/comms.h"

static Comm make_comm(Archive *archive, const Definition *defined, uint32_t place)
{
    const Definition *first =
                         archive_find(archive, DEFINED_MPI_GROUP, defined->communicator.groups[0]),
                     *second =
                         archive_find(archive, DEFINED_MPI_GROUP, defined->communicator.groups[1]);
    if (!first)
        return (Comm){0};
    for (uint32_t i = 0; second && i < second->group.count; i++) {
        uint64_t rank = second->group.members[i];
        dict_put(&archive->sides, place, KEY(rank));
    }
    Text name = archive_string(archive, defined->name);
    return (Comm){name.size ? trace_name(archive->trace, name)
                            : trace_name_format(archive->trace, "Communicator %lu",
                                                (unsigned long)defined->id),
                  {first, second},
                  INT32_MAX};
}

void comms_begin(Archive *archive)
{
    const DefinitionList *defined = &archive->definitions.of[DEFINED_COMMUNICATOR];
    archive->comms = archive_array(archive, defined->count, sizeof(Comm));
    for (uint32_t place = 0; place < defined->count; place++)
        archive->comms[place] = make_comm(archive, &defined->at[place], place);
}

static void add_members(const Archive *archive, const Definition *group, Ids *ranks)
{
    for (uint32_t i = 0; group && i < group->group.count; i++)
        if (group->group.members[i] < archive->definitions.ranks)
            *PUSH(*ranks) = (uint32_t)group->group.members[i];
}

/* MPI_COMM_SELF has one id for all ranks, and the analysis takes any with one member for such. */
void comms_end(const Archive *archive)
{
    const DefinitionList *defined = &archive->definitions.of[DEFINED_COMMUNICATOR];
    for (size_t place = 0; place < defined->count; place++) {
        const Comm *comm = &archive->comms[place];
        Communicator made = {.id = (int64_t)defined->at[place].id};
        add_members(archive, comm->groups[0], &made.ranks);
        made.first_group = comm->groups[1] ? made.ranks.count : 0;
        add_members(archive, comm->groups[1], &made.ranks);
        if (comm->name && !made.ranks.count && comm->user != INT32_MAX)
            *PUSH(made.ranks) = (uint32_t)comm->user;
        if (made.ranks.count)
            *PUSH(archive->trace->communicators) = made;
    }
}

Comm *comms_find(const Archive *archive, OTF2_CommRef id)
{
    const Definition *defined = archive_find(archive, DEFINED_COMMUNICATOR, id);
    Comm *comm =
        defined ? &archive->comms[archive_place(archive, DEFINED_COMMUNICATOR, defined)] : NULL;
    return comm && comm->name ? comm : NULL;
}

int32_t comms_peer(const Archive *archive, const Comm *comm, int32_t own, uint32_t peer)
{
    const Definition *group = comm->groups[0];
    uint64_t rank = (uint64_t)own;
    if (RARELY(comm->groups[1]) &&
        !dict_find(&archive->sides, (uint32_t)(comm - archive->comms), KEY(rank)))
        group = comm->groups[1];
    if (RARELY(group->group.is_self))
        return own;
    rank = group->group.has_world_ranks ? peer
           : peer < group->group.count  ? group->group.members[peer]
                                        : UINT64_MAX;
    return rank < archive->definitions.ranks ? (int32_t)rank : NO_RANK;
}

void comms_use(Comm *comm, int32_t rank)
{
    int32_t lowest = comm->groups[0]->group.is_self && rank != NO_RANK ? comm->user : 0;
    while (lowest && rank < lowest && !atomic_compare_exchange_weak(&comm->user, &lowest, rank)) {
    }
}
