/* Outcomes, exceptions and detectors as tables. */
#pragma once

#include "views/view.h"

/* Each fills the table from the trials that the mask shows. */
void tables_by_outcome(const Mask *mask, Table *table);
void tables_by_exception(const Mask *mask, Table *table);
void tables_by_latency(const Mask *mask, Table *table);
void tables_by_detector(const Mask *mask, Table *table);
void tables_by_site(const Mask *mask, Table *table);
