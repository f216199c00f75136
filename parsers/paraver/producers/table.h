/* All the producers of Paraver that we know. */
#pragma once

#include "parsers/paraver/producers/producer.h"

/* The first that recognises the trace. There always is one. */
const ParaverProducer *paraver_producer_of(const Trace *trace);
