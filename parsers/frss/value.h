/* The quantities that FRSS prints, and their units. */
#pragma once

#include "base/text.h"

/* The last two are a whole node's. */
typedef enum { FRSS_RSS, FRSS_HWM, FRSS_DT, FRSS_RAM, FRSS_GPU, FRSS_KEYS } FrssKey;

const char *frss_key_name(FrssKey key);
bool frss_is_unit(Text word);
/* In bytes or nanoseconds; -1 if it is no number, or if its unit does not suit the key. */
int64_t frss_value(FrssKey key, Text text);
/* -1 unless the whole text is a rank. */
int64_t frss_rank(Text text);
