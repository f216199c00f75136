/* The trials behind the figures of a campaign. */
#pragma once

#include "views/view.h"

bool trace_has_campaign(const Trace *trace);
extern const char NO_CAMPAIGN[];

/* Whether the request's --where can be asked of single trials. */
bool trials_understand_where(const Scope *scope);
/* Whether it is, and tests their outcome. */
bool trials_chosen_by_outcome(const Scope *scope);
/* The trials that pass the request's filters, leaving out a --where that they do not understand.
 * `checked` is as for view_table_to_check. Returns NULL on failure. */
Table *trials_filtered(const Scope *scope, bool checked);

static inline const Mask *trials_mask(const Table *trials)
{
    return &trials->partitions.at[0].mask;
}

extern const View TRIALS_VIEW;
