/* The types and values by which Extrae's events name MPI's calls. */
#pragma once

#include "base/text.h"
#include "trace/role.h"

/* Extrae uses no value from this one on. */
enum { MPI_VALUES_FIRST_FREE = 1000 };

/* The calls without their prefix, between blanks, for the values from 1 on. */
Text mpi_values_names(void);
/* For a call with any one prefix, such as PMPI_Send or action_send; 0 if Extrae has none. */
uint32_t mpi_values_find(Text name);
uint32_t mpi_values_type(Text name, Role role);
