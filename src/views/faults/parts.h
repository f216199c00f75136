/* The unlike parts of a campaign, which are never pooled without saying so. */
#pragma once

#include "views/view.h"

/* Whether the input has several modes of injection. Rates are then given for each, in a last
 * column like this one. */
bool parts_split_by_mode(const Trace *trace);
extern const Column PARTS_MODE_COLUMN;
/* Notes what differs among the trials, other than in the columns named in `keys`. */
void parts_note_pooling(const Mask *mask, const TextList *keys, Table *table);
/* Says so if unlike trials are pooled, and gives the rate of each kind. */
void parts_report(const Trace *trace, const Mask *mask, Report *report);
