/* The Overview's short lists: efficiency, phases, groups of like lanes and iterations. */
#pragma once

#include "views/summary/overview.h"

void figures_efficiency(const Overview *overview);
void figures_phases(const Overview *overview);
void figures_groups(const Overview *overview);
void figures_iterations(const Overview *overview);
