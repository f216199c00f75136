/* The lines of a Paje file, read a block at a time. */
#pragma once

#include "parsers/paje/paje.h"

/* Their context is a Paje. */
extern const BlockSteps PAJE_STEPS;
