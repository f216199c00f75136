/* Any other program. Only the names of MPI calls say what its states mean. */
#include "parsers/chrome/producers/producer.h"
#include "parsers/roles.h"

static void give_roles(Reader *reader)
{
    for (Name name = 1; name < reader->trace->names.list.count; name++)
        roles_give_mpi(reader->trace, name);
}

const ChromeProducer UNKNOWN_CHROME_PRODUCER = {.name = "an unknown program",
                                                .give_roles = give_roles};
