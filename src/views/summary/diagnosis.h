/* What the findings about lost time share. A loss is a share of the computing lanes' time. */
#pragma once

#include "analysis/efficiency.h"
#include "analysis/waits.h"
#include "views/report.h"

/* The least loss that is worth a sentence. */
#define NOTABLE 0.05

typedef struct {
    double loss;
    Text text;
    Target target;
} Finding;

typedef struct {
    Scope *scope;
    Arena *arena;
    Efficiency efficiency;
    const Waits *waits; /* NULL if they are not known */
    Ids callers;        /* the computing lanes that make MPI calls */
    double length;      /* of the window */
    double waiting;     /* the share of the callers' time */
    const char *lanes;  /* "rank", "thread" or "lane" */
    const char *period; /* "run" or "window" */
    ARRAY(Finding) findings;
    double uneven; /* the loss that the findings about load have explained */
    Ids blamed;    /* and the lanes that they name */
} Diagnosis;

PRINTF(4)
void diagnosis_add(Diagnosis *diagnosis, double loss, Target target, const char *format, ...);
/* What a sentence calls the lanes. */
const char *diagnosis_title(const Diagnosis *diagnosis, const LaneId *lanes, size_t count,
                            bool capital);

/* In this order, since each leaves out what those before it have explained. */
void diagnose_load(Diagnosis *diagnosis);
void diagnose_waiting(Diagnosis *diagnosis);
void diagnose_overhead(Diagnosis *diagnosis);
