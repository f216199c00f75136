/* RSS over time: the least, the mean and the most across ranks, and the ranks that stand out. */
#pragma once

#include "analysis/footprint.h"
#include "views/picture.h"

/* RSS over time, of those of the footprints' lanes. They must be indexed. */
void memory_draw(const Footprints *footprints, const Ids *lanes, Window window, Picture *picture);
