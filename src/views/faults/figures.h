/* The parts of the crashes view. Each table is made from the trials that pass the filters. */
#pragma once

#include "analysis/outcomes.h"
#include "views/faults/trials.h"

/* Fills three cells: the rate and the ends of its interval. */
void crashes_fill_rate(Cell *cells, Rate rate);
/* Such as "14.9% (10.5% to 20.7%)". */
Label crashes_rate_label(Rate rate);
/* A sentence on what the rates are shares of. */
Text crashes_denominator(const Tally *tally, Arena *arena);

/* Whether the input has several modes of injection. Rates are then given for each, in a last
 * column like this one. */
bool crashes_split_by_mode(const Trace *trace);
extern const Column CRASHES_MODE;
/* Notes what differs among the trials, other than in the columns named in `keys`. */
void crashes_note_pooling(const Mask *mask, const TextList *keys, Table *table);
/* Says so if unlike trials are pooled, and gives the rate of each kind. */
void crashes_report_parts(const Trace *trace, const Mask *mask, Report *report);

void crashes_by_outcome(const Mask *mask, Table *table);
void crashes_by_exception(const Mask *mask, Table *table);
void crashes_by_latency(const Mask *mask, Table *table);
void crashes_by_detector(const Mask *mask, Table *table);
void crashes_by_site(const Mask *mask, Table *table);
/* Outcomes for each value of the trial columns that request.by names. */
USE_RESULT bool crashes_breakdown(const Scope *scope, Table *trials, Table *table);

/* Bars for a table whose column `count` follows its keys and is followed by a rate. */
void crashes_draw_rates(Table *table, Picture *picture);
/* For the exceptions that the table has. Returns false if none of them has a latency. */
bool crashes_draw_latencies(const Table *trials, Table *table, bool histograms, Picture *picture);

extern const View CRASHES_VIEW;
