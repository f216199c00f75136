/* When two lanes were last in step. What made one late for the other has happened since. */
#pragma once

#include "analysis/diagnosis/ledger.h"

/* The instants at which most ranks stop waiting for the same one, in rising order. */
typedef ARRAY(Time) Meetings;

Meetings meetings_of(const Ledgers *ledgers, Work *work);
/* The last at or before the time, or else the start of the window; the first after it, or the end.
 */
Time meetings_before(const Meetings *meetings, Window window, Time time);
Time meetings_after(const Meetings *meetings, Window window, Time time);

/* A part of the window between two meetings that no pause runs through. No cost is passed on from
 * one leg to another. */
typedef struct {
    Section time;
    size_t pauses;
} Leg;

typedef ARRAY(Leg) Legs;

/* The latest first. They do not depend on the number of threads. The caller frees them. */
Legs meetings_legs(const Meetings *meetings, const Ledgers *ledgers);

typedef ARRAY(Section) Sections;

/* Cuts a long leg anywhere, so that threads can share it. The latest is first, and the caller frees
 * them. */
Sections meetings_sections(Leg leg, const Ledgers *ledgers);

/* For the waiter's pause of that index. `known` pauses of the cause end no later than it does, and
 * `near` is one of its bursts to search from. The
 * result may be too early, which only makes the comparison of the two lanes coarser. */
Time meetings_last(const Meetings *meetings, Window window, const Ledger *waiter, size_t index,
                   const Ledger *cause, size_t known, size_t near);
