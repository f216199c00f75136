/* Any other program. Only the names of MPI calls say what its states mean, and only on
 * ranks: the lanes of Horovod, say, are tensors. */
#include "parsers/chrome/producers/producer.h"
#include "parsers/roles.h"

static void give_roles(Reader *reader)
{
    bool has_ranks = false;
    EACH (lane, reader->trace->lanes)
        has_ranks |= lane->rank != NO_RANK;
    for (Name name = 1; has_ranks && name < reader->trace->names.list.count; name++)
        roles_give_mpi(reader->trace, name);
}

const ChromeProducer UNKNOWN_CHROME_PRODUCER = {.name = "an unknown program",
                                                .give_roles = give_roles};
