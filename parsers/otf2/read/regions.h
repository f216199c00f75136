/* Gives regions their names, their places in the source and their roles. */
#pragma once

#include "parsers/otf2/read/archive.h"

void regions_begin(Archive *archive);
/* Those that a device has run get their roles only now. */
void regions_end(const Archive *archive);
/* A state of the reader's own. */
Name regions_add_name(Trace *trace, const char *text, Role role);

/* For regions_find. */
const Region *regions_find_sparse(const Archive *archive, OTF2_RegionRef id);

static inline const Region *regions_find(const Archive *archive, OTF2_RegionRef id)
{
    return RARELY(id >= archive->by_id.count) ? regions_find_sparse(archive, id)
                                              : &archive->by_id.at[id];
}
