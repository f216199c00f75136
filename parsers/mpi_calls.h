/* What each call of MPI does, by its name. */
#pragma once

#include "trace/names.h"

/* ROLE_NONE unless the name is that of an MPI call, in any producer's spelling. */
Role mpi_calls_role(Text name);
