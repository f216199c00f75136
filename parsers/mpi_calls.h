/* What each call of MPI does, by its name. */
#pragma once

#include "trace/names.h"

/* ROLE_NONE unless the name is that of an MPI call, as C or Fortran spells it. */
Role mpi_calls_role(Text name);
/* For what the producer knows to be an MPI call, without its prefix: "Recv". */
Role mpi_calls_role_of_bare(Text name);
/* For a call with any prefix, or none. */
uint8_t mpi_calls_traits(Text name);
