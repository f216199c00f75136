#include "trace/problems.h"

#include <stdio.h>

const char *problem_name(ProblemKind kind)
{
#define AS_TEXT(name, text) text,
    static const char *const NAMES[] = {PROBLEM_KINDS(AS_TEXT)};
    return NAMES[kind];
}

/* Counts the problem, and returns its slot if it is among the first. */
static Problem *admit(Problems *problems, ProblemKind kind, Place place)
{
    if (!problems->kinds)
        problems->kinds = NEW(ProblemGroup, PROBLEM_KIND_COUNT);
    ProblemGroup *group = &problems->kinds[kind];
    size_t slot = MIN(group->count, PROBLEM_EXAMPLES);
    group->count++;
    problems->total++;
    for (; slot && group->first[slot - 1].place > place; slot--)
        if (slot < PROBLEM_EXAMPLES)
            group->first[slot] = group->first[slot - 1];
    if (slot == PROBLEM_EXAMPLES)
        return NULL;
    group->first[slot].place = place;
    return &group->first[slot];
}

void problems_add_list(Problems *problems, ProblemKind kind, Place place, const char *format,
                       va_list arguments)
{
    Problem *problem = admit(problems, kind, place);
    if (problem)
        vsnprintf(problem->message, sizeof problem->message, format, arguments);
}

void problems_add(Problems *problems, ProblemKind kind, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    problems_add_list(problems, kind, place, format, arguments);
    va_end(arguments);
}

void problems_move(Problems *into, Problems *from, Place offset)
{
    for (ProblemKind kind = 0; from->total && kind < PROBLEM_KIND_COUNT; kind++) {
        ProblemGroup *group = &from->kinds[kind];
        size_t examples = MIN(group->count, PROBLEM_EXAMPLES);
        for (size_t i = 0; i < examples; i++)
            problems_add(into, kind, group->first[i].place + offset, "%s", group->first[i].message);
        if (group->count > examples) {
            into->kinds[kind].count += group->count - examples;
            into->total += group->count - examples;
        }
        group->count = 0;
    }
    from->total = 0;
}

uint64_t problems_count(const Problems *problems, ProblemKind kind)
{
    return problems->kinds ? problems->kinds[kind].count : 0;
}

void problems_forget(Problems *problems, ProblemKind kind)
{
    problems->total -= problems_count(problems, kind);
    if (problems->kinds)
        problems->kinds[kind].count = 0;
}

void problems_explain(Problems *problems, ProblemKind kind, const char *cause)
{
    for (size_t i = 0; i < MIN(problems_count(problems, kind), PROBLEM_EXAMPLES); i++) {
        Problem *problem = &problems->kinds[kind].first[i];
        size_t used = strlen(problem->message);
        snprintf(problem->message + used, sizeof problem->message - used, ". %s", cause);
    }
}

void problems_free(Problems *problems)
{
    free(problems->kinds);
    *problems = (Problems){0};
}
