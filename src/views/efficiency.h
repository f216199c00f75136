/* The words that go with efficiency figures. */
#pragma once

#include "analysis/efficiency.h"

/* What was counted as useful. */
const char *useful_description(const Useful *useful);
