#include "parsers/paraver/producers/table.h"

/* Other producers imitate Extrae, so it comes last and takes whatever is left. */
/* clang-format off */
#define PRODUCERS(X) \
    X(EXTRAE_PRODUCER)
/* clang-format on */

#define DECLARE(producer) extern const ParaverProducer producer;
PRODUCERS(DECLARE)

#define LIST(producer) &producer,
static const ParaverProducer *const TABLE[] = {PRODUCERS(LIST)};

const ParaverProducer *paraver_producer_of(const Trace *trace)
{
    size_t row = 0;
    while (TABLE[row]->recognise && !TABLE[row]->recognise(trace))
        row++;
    return TABLE[row];
}
