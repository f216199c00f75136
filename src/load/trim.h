/* Keeps only part of a trace while it is read. Of the records outside the window, it keeps those
 * that say what is going on at its edges, so that the window looks as it would in the whole. */
#pragma once

#include "load/builder.h"

/* Returns false for a record that belongs in the track's rows. */
bool trim_takes(Builder *builder, Draft *draft, const Record *record, Place place);
void trim_rescale(Draft *draft, int change);
/* Puts what was kept from outside the window among the track's rows. */
void trim_finish(Builder *builder, Draft *draft);
void trim_discard(Draft *draft);
