/* What the efficiency view shares with the summary. */
#pragma once

#include "analysis/efficiency.h"

/* Sentences on what the figures could not take into account; empty if there is nothing. */
Text efficiency_view_left_out(const Efficiency *efficiency, Window window, Arena *arena);
