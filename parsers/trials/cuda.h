/* What CUDA calls things. */
#pragma once

#include "base/text.h"

/* cuda-gdb's name for an exception, or nothing. */
Text cuda_exception_name(int64_t code);
/* Without its predicate and its operands. */
Text cuda_opcode(Text instruction);
