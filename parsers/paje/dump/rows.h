/* One row of pj_dump's for each kind of entity. */
#pragma once

#include "parsers/write/extract.h"

typedef struct {
    Extract extract;
    const Text *names; /* each with the separator in front */
    LaneId root;       /* NO_LANE if the trace has no lane for it */
    int decimals;      /* of the unit that is printed, in one tick */
    int places;
    bool extra_fields;
} Dump;

Dump dump_new(const WriteRequest *request);
void dump_container(const Dump *dump, LaneId id, Buffer *out);
/* States, events or counter steps. */
void dump_rows(const Dump *dump, const Slice *slice, size_t from, size_t to, Buffer *out);
void dump_link(const Dump *dump, const Track *track, LaneId holder, size_t row, Buffer *out);
