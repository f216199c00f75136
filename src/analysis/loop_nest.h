/* Compares the loops that different markers stand for on one rank. */
#pragma once

#include "analysis/loop.h"

/* A time step with an inner loop looks much like time steps with a report now and then. This says
 * whether the outer one is a loop in the program, and not something that happens in some turns of
 * the inner one. `staggered` says that the ranks are in different turns of that at any time. */
bool loop_encloses(const CallSequence *sequence, const Loop *outer, const Loop *inner,
                   bool staggered);
/* Of two loops of much the same count, whether that with more turns is the truer. It is if the
 * other passes over some, and not if its further turns are odd ones of the set-up or the shutdown.
 */
bool loop_is_truer(const CallSequence *sequence, const Loop *more, const Loop *fewer);
/* Whether its turns have a call in which a rank deals with several others at once. */
bool loop_couples_ranks(const CallSequence *sequence, const Loop *loop);
/* Whether some call is made about so many times in the loop. */
bool loop_has_call(const CallSequence *sequence, const Loop *loop, size_t times);
