/* One line of a GPU-Qin log. */
#pragma once

#include "trace/trials.h"

typedef enum {
    QIN_OTHER,
    QIN_START,
    QIN_REGISTER,
    QIN_VALUES, /* `value` is the register's new one and `other` its old one */
    QIN_TROUBLE,
    QIN_FATE,    /* `value` */
    QIN_OUTCOME, /* `value`, with the latency in `other` */
    QIN_ASSERTED,
    QIN_RUNTIME,
    QIN_EXCEPTION, /* `value` is its code */
    QIN_HIT,       /* `value` is the detector and `other` its source line */
} QinLineKind;

/* A number that is missing is -1. */
typedef struct {
    QinLineKind kind;
    bool begins_record;
    int64_t trial, value, other;
    Text target;      /* the register */
    Text text;        /* the instruction, the exception's name or the trouble */
    const char *flaw; /* what is wrong with the line, if anything */
} QinLine;

void gpuqin_split(Text text, QinLine *line);
