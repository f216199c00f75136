/* Why something failed, in words for the user. Only the front end prints it. */
#pragma once

#include "base/memory.h"

typedef enum {
    ERROR_NONE,
    ERROR_USAGE,       /* the request is wrong */
    ERROR_IO,          /* input or output failed */
    ERROR_TWO_RUNS,    /* the files are not of one run */
    ERROR_UNAVAILABLE, /* the trace cannot tell */
    ERROR_STOPPED,     /* the user stopped the work, or closed the pipe */
} ErrorKind;

typedef struct {
    ErrorKind kind;
    size_t position; /* in an expression or pattern, from 1; else 0 */
    char message[1024];
} Error;

PRINTF(3) void error_set(Error *error, ErrorKind kind, const char *format, ...);

/* For `return FAIL(...)` in a function that returns whether it succeeded. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
