/* Akypuera, which records MPI calls and nothing between them. */
#include "parsers/paje/producers/producer.h"

static const KnownType TYPES[] = {
    {.name = "PROCESS", .identifies = true},
    {.name = "STATE", .priority = 2},
    {0},
};

const PajeProducer AKYPUERA_PRODUCER = {.name = "Akypuera", .types = TYPES};
