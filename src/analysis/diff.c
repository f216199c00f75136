#include "analysis/diff.h"

#include "base/sort.h"

#include <math.h>

/* Everything is numbered by its spelling, since the runs have numbers of their own. */
typedef struct {
    Diff diff;
    Split split;
    Dict words, groups, entries;
    ARRAY(unsigned) runs_of_groups; /* a bit for each run that has the rank or lane */
    Ids groups_of_entries;
} Pairing;

static uint32_t number_of(Dict *numbers, Text key)
{
    uint64_t *number = dict_put(numbers, 0, key);
    *number = *number ? *number : numbers->count;
    return (uint32_t)*number - 1;
}

static uint32_t group_of(Pairing *pairing, const Trace *trace, LaneId id, size_t run)
{
    const Lane *lane = &trace->lanes.at[id];
    int32_t rank = pairing->split == SPLIT_BY_RANK ? lane->rank : 0;
    uint32_t group =
        number_of(&pairing->groups,
                  pairing->split == SPLIT_BY_LANE ? trace_text(trace, lane->name) : KEY(rank));
    if (group == pairing->runs_of_groups.count)
        *PUSH(pairing->runs_of_groups) = 0;
    pairing->runs_of_groups.at[group] |= 1U << run;
    return group;
}

static DiffEntry *entry_for(Pairing *pairing, const DiffRun *runs, const ProfileEntry *own,
                            size_t run)
{
    const Trace *trace = runs[run].trace;
    Text type = runs[run].type.size ? runs[run].type : trace_text(trace, own->type),
         name = trace_text(trace, trace_family(trace, own->name));
    uint32_t group = group_of(pairing, trace, own->lane, run),
             key[] = {number_of(&pairing->words, type), number_of(&pairing->words, name), group};
    uint64_t *place = dict_get(&pairing->entries, 0, KEY(key));
    if (!*place) {
        Cell zero = cell_number(0);
        *PUSH(pairing->diff) =
            (DiffEntry){.type = cell_text(type),
                        .name = cell_text(name),
                        .rank = pairing->split ? cell_rank(trace, own->lane) : NO_CELL,
                        .lane = pairing->split == SPLIT_BY_LANE
                                    ? cell_text(trace_text(trace, trace->lanes.at[own->lane].name))
                                    : NO_CELL,
                        .total = {zero, zero},
                        .per_lane = {zero, zero},
                        .count = {zero, zero}};
        *PUSH(pairing->groups_of_entries) = group;
        *place = pairing->diff.count;
    }
    return &pairing->diff.at[*place - 1];
}

static void add_to(Cell *sum, Cell more)
{
    *sum = cell_calculate('+', *sum, more);
}

static void add_run(Pairing *pairing, const DiffRun *runs, size_t run, Work *work)
{
    const Trace *trace = runs[run].trace;
    Time length = runs[run].window.to - runs[run].window.from;
    EACH (own, runs[run].profile) {
        if (!own->name || work_stopped(work))
            continue;
        DiffEntry *entry = entry_for(pairing, runs, own, run);
        /* A helper's time counts for the thread that it helps. */
        Wide lanes = length ? own->available / length : 0;
        lanes -= lanes > own->helpers ? own->helpers : 0;
        add_to(&entry->total[run], cell_time(trace, own->total));
        add_to(&entry->per_lane[run], cell_time(trace, lanes ? own->total / lanes : 0));
        add_to(&entry->count[run], cell_number(own->count));
        entry->outside |= own->outside;
    }
}

/* A rank that one run lacks has neither gained nor lost. */
static void compare(DiffEntry *entry, unsigned runs)
{
    for (size_t run = 0; run < DIFF_RUNS; run++)
        if (!(runs >> run & 1))
            entry->total[run] = entry->per_lane[run] = entry->count[run] = NO_CELL;
    entry->change = cell_calculate('-', entry->total[1], entry->total[0]);
    entry->ratio = cell_calculate('/', entry->total[1], entry->total[0]);
}

static int by_change(const void *a, const void *b, void *context)
{
    (void)context;
    const DiffEntry *left = a, *right = b;
    double first = fabs(cell_as_real(left->change)), second = fabs(cell_as_real(right->change));
    int order = ORDER(left->outside, right->outside);
    order = order ? order : ORDER(second, first);
    order = order ? order : cell_compare(left->type, right->type);
    order = order ? order : cell_compare(left->name, right->name);
    order = order ? order : cell_compare(left->rank, right->rank);
    return order ? order : cell_compare(left->lane, right->lane);
}

Diff diff_of(const DiffRun runs[DIFF_RUNS], Split split, Work *work)
{
    Pairing pairing = {.split = split};
    for (size_t run = 0; run < DIFF_RUNS; run++)
        add_run(&pairing, runs, run, work);
    for (size_t i = 0; i < pairing.diff.count && !work_stopped(work); i++)
        compare(&pairing.diff.at[i],
                split ? pairing.runs_of_groups.at[pairing.groups_of_entries.at[i]] : ~0U);
    SORT_UNTIL_STOPPED(pairing.diff, by_change, NULL, work);
    dict_free(&pairing.words);
    dict_free(&pairing.groups);
    dict_free(&pairing.entries);
    free(pairing.runs_of_groups.at);
    free(pairing.groups_of_entries.at);
    return pairing.diff;
}
