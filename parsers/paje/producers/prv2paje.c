/* prv2paje, which turns a Paraver trace into Paje. */
#include "parsers/paje/producers/producer.h"

static const KnownType TYPES[] = {{.name = "APPLICATION", .identifies = true}, {0}};

/* The task's number follows the second dot of a name, and counts from 1. */
static int32_t rank_of(Text name, Text alias)
{
    (void)alias;
    for (int dots = 0; dots < 2; dots++)
        if (!text_skip_past(&name, "."))
            return NO_RANK;
    int32_t task = producer_number_between(name, "", NULL);
    return task > 0 ? task - 1 : NO_RANK;
}

const PajeProducer PRV2PAJE_PRODUCER = {.name = "prv2paje", .types = TYPES, .rank = rank_of};
