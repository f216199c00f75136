/* The arithmetic of the tick, which must be fine enough for the file's digits and coarse enough for
 * its largest time. A tick is given as decimals of the file's unit. */
#pragma once

#include "load/builder.h"

/* The finest tick, up to `decimals`, in which the value fits; or -1. */
int tick_finest(Decimal value, int decimals);
/* The same for all times between two, which are in ticks of `unit` decimals. */
int tick_finest_for_extent(Time earliest, Time latest, int unit, int decimals);

/* Adds `change` decimals to some times. Returns whether any digit was lost. */
bool tick_rescale(int64_t *values, int count, int change);
/* The same for two bounds, unless nothing lies between them. */
void tick_rescale_extent(Time *earliest, Time *latest, int change);
/* Converts all that is stored, which needs ACCESS_TURN. Returns whether any digit was lost. */
bool tick_change(Builder *builder, int decimals);
