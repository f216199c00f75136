/* All the producers of Paraver that we know. */
#pragma once

#include "base/error.h"
#include "parsers/paraver/producers/producer.h"

/* Has the first that recognises the trace say what it means. */
USE_RESULT bool paraver_producer_describe(Trace *trace, Error *error);
