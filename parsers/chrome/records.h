/* Turns events into the items of a harvest. */
#pragma once

#include "parsers/chrome/harvest.h"

/* Reads events for as long as they are whole. Returns where it stopped: at the end of the text, at
 * something that is no event, or at an event that fails as harvest->json says. */
const char *records_read(Harvest *harvest, const char *at);
/* Whether a whole event with a phase begins there. If not, harvest->json says why. */
bool records_begin_at(Harvest *harvest, const char *at);
