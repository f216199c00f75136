/* One line of the result files of NVBitFI and SASSIFI. */
#pragma once

#include "base/buffer.h"

/* A number that is missing is -1. */
typedef struct {
    int64_t number, bit, runtime, verdict;
    Text kernel, address, opcode;
    Text messages; /* of the kernel's log */
} ResultLine;

USE_RESULT bool result_split_nvbitfi(Text text, ResultLine *line);
USE_RESULT bool result_split_sassifi(Text text, ResultLine *line);
/* Returns the driver's error number and appends it with its cause, or returns -1. */
int64_t result_xid(Text messages, Buffer *name);
