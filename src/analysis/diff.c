#include "analysis/diff.h"

#include "base/sort.h"

#include <math.h>

static DiffEntry *entry_for(Diff *diff, Dict *ids, Text type, Text name)
{
    /* Types are numbered in space 0, and each type's number is the space of its names. */
    uint64_t *type_id = dict_put(ids, 0, type);
    *type_id = *type_id ? *type_id : ids->count;
    uint64_t *id = dict_put(ids, (uint32_t)*type_id, name);
    if (!*id) {
        Cell zero = cell_number(0);
        *PUSH(*diff) = (DiffEntry){.type = cell_text(type),
                                   .name = cell_text(name),
                                   .total = {zero, zero},
                                   .per_lane = {zero, zero},
                                   .count = {zero, zero}};
        *id = diff->count;
    }
    return &diff->at[*id - 1];
}

static void add_run(Diff *diff, Dict *ids, const DiffRun *runs, size_t run, Work *work)
{
    const Trace *trace = runs[run].trace;
    Time length = runs[run].window.to - runs[run].window.from;
    EACH (own, runs[run].profile) {
        if (!own->name || work_stopped(work))
            continue;
        DiffEntry *entry =
            entry_for(diff, ids, trace_text(trace, own->type), trace_text(trace, own->name));
        entry->total[run] = cell_time(trace, own->total);
        entry->per_lane[run] =
            cell_time(trace, length ? own->total / (own->available / length) : 0);
        entry->outside |= own->outside;
        entry->count[run] = cell_number(own->count);
    }
}

static int by_change(const void *a, const void *b, void *context)
{
    (void)context;
    const DiffEntry *left = a, *right = b;
    double first = fabs(cell_as_real(left->change)), second = fabs(cell_as_real(right->change));
    int order = ORDER(left->outside, right->outside);
    order = order ? order : ORDER(second, first);
    order = order ? order : cell_compare(left->type, right->type);
    return order ? order : cell_compare(left->name, right->name);
}

Diff diff_of(const DiffRun runs[DIFF_RUNS], Work *work)
{
    Diff diff = {0};
    Dict ids = {0};
    for (size_t run = 0; run < DIFF_RUNS; run++)
        add_run(&diff, &ids, runs, run, work);
    dict_free(&ids);
    for (size_t i = 0; i < diff.count && !work_stopped(work); i++) {
        DiffEntry *entry = &diff.at[i];
        entry->change = cell_calculate('-', entry->total[1], entry->total[0]);
        entry->ratio = cell_calculate('/', entry->total[1], entry->total[0]);
    }
    SORT_UNTIL_STOPPED(diff, by_change, NULL, work);
    return diff;
}
