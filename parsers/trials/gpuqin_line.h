/* One line of a GPU-Qin log. */
#pragma once

#include "trace/trials.h"

typedef enum {
    SAYS_NOTHING,
    SAYS_START,
    SAYS_REGISTER,
    SAYS_VALUES, /* `value` is the register's new one and `other` its old one */
    SAYS_TROUBLE,
    SAYS_FATE,    /* `value` */
    SAYS_OUTCOME, /* `value`, with the latency in `other` */
    SAYS_ASSERTED,
    SAYS_RUNTIME,
    SAYS_EXCEPTION, /* `value` is its code */
    SAYS_HIT,       /* `value` is the detector and `other` its source line */
} Saying;

/* A number that is missing is -1. */
typedef struct {
    Saying says;
    bool begins_record;
    int64_t trial, value, other;
    Text target;      /* the register */
    Text text;        /* the instruction, the exception's name or the trouble */
    const char *flaw; /* what is wrong with the line, if anything */
} QinLine;

void gpuqin_split(Text text, QinLine *line);
