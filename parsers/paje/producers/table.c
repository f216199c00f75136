#include "parsers/paje/producers/table.h"

/* clang-format off */
#define PRODUCERS(X) \
    X(SIMGRID_PRODUCER) \
    X(STARPU_PRODUCER) \
    X(EZTRACE_PRODUCER) \
    X(AKYPUERA_PRODUCER) \
    X(PRV2PAJE_PRODUCER)
/* clang-format on */

#define DECLARE(producer) extern const PajeProducer producer;
PRODUCERS(DECLARE)

#define LIST(producer) &producer,
const PajeProducer *const PAJE_PRODUCERS[] = {PRODUCERS(LIST) & UNKNOWN_PRODUCER, NULL};
