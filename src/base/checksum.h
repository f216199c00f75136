/* CRC-32, from the library that reads gzip. */
#pragma once

#include "base/text.h"

uint32_t checksum_of(Text bytes);
