/* Part of a Paraver trace as Paraver. The header keeps all threads, so ranks keep their numbers. */
#pragma once

#include "parsers/format.h"

void cut_write(const WriteRequest *request, Output *outputs);
