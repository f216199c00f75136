/* EZTrace 1.x, by way of eztrace_convert. Its ranks (P#3) and link values are the usual ones. */
#include "parsers/paje/producers/producer.h"

static const KnownType TYPES[] = {
    {.name = "CT_Process", .identifies = true},
    {.name = "ST_Thread", .identifies = true, .priority = 2},
    {0},
};

const PajeProducer EZTRACE_PRODUCER = {.name = "EZTrace", .unit_decimals = 3, .types = TYPES};
