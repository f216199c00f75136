/* Makes states from B and E and from b and e, and links from the halves of flows. */
#pragma once

#include "parsers/chrome/gathered.h"

/* `harvests` has one for each worker, which gets what that makes. The files' shifts must be known.
 */
void pairs_join(Reader *reader, Gathered *halves, Harvest **harvests);
