/* Reads the symbols that Fortran, C++ and CUDA compilers make. */
#pragma once

#include "base/buffer.h"

/* False if this build lacks libsupc++, and so leaves the symbols of C++ and CUDA as they are. */
bool demangle_knows_cxx(void);
/* Whether the word begins as those do. */
bool demangle_is_cxx(Text word);
/* Adds the whole signature. If the word is no such symbol, adds nothing and returns false. */
bool demangle_cxx(Buffer *buffer, Text word);

typedef struct {
    Text module, procedure;
} Procedure;

/* Reads gfortran's and ifort's symbol for a procedure of a module. Any other word has no module. */
Procedure demangle_fortran(Text word);
