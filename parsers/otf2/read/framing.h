/* Finds out how much of one of an archive's files is there. libotf2 does not notice where a file is
 * cut, and would go on reading whatever its buffer holds. */
#pragma once

#include "base/work.h"

typedef struct {
    int error; /* an errno if it cannot be read, or 0 */
    bool is_whole;
    uint64_t records; /* to read: UINT64_MAX if it is whole, or else those that are complete */
} Extent;

Extent framing_of_definitions(const char *path, uint64_t chunk_bytes, Work *work);
Extent framing_of_events(const char *path, uint64_t chunk_bytes, Work *work);
