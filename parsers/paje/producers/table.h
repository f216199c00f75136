/* All the producers of Paje that we know. */
#pragma once

#include "parsers/paje/producers/producer.h"

/* Ends with NULL. */
extern const PajeProducer *const PAJE_PRODUCERS[];
/* For a file with no sign of any other. */
extern const PajeProducer UNKNOWN_PRODUCER;
