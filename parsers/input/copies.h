/* Finds the inputs whose records another input has too, such as a log beside its own .gz. */
#pragma once

#include "parsers/input/inputs.h"

/* Leaves each of them out. */
void copies_leave_out(Inputs *inputs, Work *work);
