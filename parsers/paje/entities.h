/* Types, containers and values: their definitions, and what a word refers to. */
#pragma once

#include "parsers/paje/paje.h"

/* Reports a time that is no number. */
USE_RESULT static inline bool paje_time(const PajeLine *line, Text word, Time *time)
{
    if (line->batch->access)
        producer_fix_unit(line->paje);
    if (batch_read_time(line->batch, word, time))
        return true;
    batch_problem(line->batch, PROBLEM_MALFORMED,
                  "the time '%.*s' is not a number; the line is skipped", SHOWN(word));
    return false;
}

/* The rest need ACCESS_ORDER, and take the turn themselves where they change a type. `lasting` is
 * cleared if the answer may not be cached. */

void paje_read_header_line(Paje *paje, Batch *batch, Text line);
/* A line that defines a type or value, or creates or destroys a container. */
void paje_define(const PajeLine *line);
TypeId paje_type(const PajeLine *line, Text word, TypeKind kind, bool *lasting);
LaneId paje_lane(const PajeLine *line, Text word, bool *lasting);
Name paje_value(Paje *paje, TypeId type, Text word);
void paje_report_undeclared(Paje *paje);
