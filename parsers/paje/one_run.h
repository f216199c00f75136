/* Tells the files of one run from those of two. Those of one run have the same producer and unit,
 * share their types, and do not both create a container and record the same thing on it. */
#pragma once

#include "parsers/paje/paje.h"

void one_run_begin_file(Paje *paje);
/* Fails the load unless the file that was just read fits those before it. */
void one_run_end_file(Paje *paje, Place file);
