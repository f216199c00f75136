/* What the MPI calls do, by their names in any producer's spelling. */
#pragma once

#include "trace/trace.h"

/* ROLE_NONE unless the name has a prefix such as MPI_ or PMPI_. */
Role mpi_role(Text name);
/* Gives the name its role, and returns whether it is an MPI call. */
bool mpi_assign_role(Trace *trace, Name name);
