/* The Overview's small timeline: a strip for each group of like lanes. */
#pragma once

#include "views/summary/overview.h"

/* Phases are the ground, and the time that is not useful rises over them. */
void strips_of_groups(const Overview *overview);
/* For a trace that cannot tell useful time: the largest states of that type. */
void strips_of_states(const Overview *overview, TypeId type);
