#include "views/diff/changes.h"

#include "trace/main_type.h"
#include "trace/work_tracks.h"
#include "views/bars.h"
#include "views/figures/profile.h"
#include "views/runs.h"

#include <math.h>

enum {
    TYPE,
    NAME,
    TOTAL,
    CHANGE = TOTAL + 2,
    RATIO,
    PER_LANE,
    OCCURRENCES = PER_LANE + 2,
    RANK = OCCURRENCES + 2,
    LANE
};

static const Column COLUMNS[] = {
    {"type", UNIT_TEXT, .role = HOLDS_TYPE},
    {"name", UNIT_TEXT, COLUMN_SUBJECT},
    {"a_total_ns", UNIT_SPAN, 0},
    {"b_total_ns", UNIT_SPAN, 0},
    {"change_ns", UNIT_SPAN, COLUMN_BAR | COLUMN_SIGNED},
    {"ratio", UNIT_NUMBER, 0},
    {"a_per_lane_ns", UNIT_SPAN, COLUMN_REDUNDANT},
    {"b_per_lane_ns", UNIT_SPAN, COLUMN_REDUNDANT},
    {"a_count", UNIT_COUNT, COLUMN_DETAIL},
    {"b_count", UNIT_COUNT, COLUMN_DETAIL},
    {"rank", UNIT_NUMBER, COLUMN_OPTIONAL | COLUMN_LEADING, .role = HOLDS_RANK},
    {"lane", UNIT_TEXT, COLUMN_LEADING},
};

static bool is_listed(const Type *type)
{
    return type->kind == KIND_STATE && type->used && !type->only_by_name;
}

static bool share_a_type(const Trace *a, const Trace *b)
{
    EACH (one, a->types)
        EACH (other, b->types)
            if (is_listed(one) && is_listed(other) &&
                text_equal(trace_text(a, one->name), trace_text(b, other->name)))
                return true;
    return false;
}

/* Runs in two formats may have no type in common. Their function stacks are then compared, or else
 * the types of their summaries. Returns false, and leaves `types`, if there is no need or no way.
 */
static bool pair_types(const Scope *scope, Text types[DIFF_RUNS])
{
    const Trace *a = scope->runs.at[0], *b = scope->runs.at[scope->runs.count - 1];
    if (scope->request.type || scope->for_columns || strcmp(a->format, b->format) == 0 ||
        share_a_type(a, b))
        return false;
    TypeId (*choose)(const Trace *) =
        function_stack_type(a) != NO_TYPE && function_stack_type(b) != NO_TYPE
            ? function_stack_type
            : main_type_for_summary;
    if (choose(a) == NO_TYPE || choose(b) == NO_TYPE)
        return false;
    types[0] = trace_text(a, trace_type(a, choose(a))->name);
    types[1] = trace_text(b, trace_type(b, choose(b))->name);
    return true;
}

static bool take_profile(Scope *own, Split split, bool of_phases, DiffRun *run)
{
    const Trace *trace = own->trace;
    TypeId phases = trace_type_from(trace, ORIGIN_BURSTS);
    *run = (DiffRun){.trace = trace, .window = own->selection.window};
    if (of_phases && phases == NO_TYPE)
        return FAIL(own->error, ERROR_UNAVAILABLE, "%.200s has no phases", trace->title);
    if (of_phases)
        own->request.type = trace_text(trace, trace_type(trace, phases)->name).at;
    return scope_allows_ranks(own, split == SPLIT_BY_RANK) &&
           scope_profile(own, split, &run->profile);
}

bool changes_find(const Scope *scope, Split split, bool of_phases, Diff *diff)
{
    DiffRun runs[DIFF_RUNS] = {0};
    Text types[DIFF_RUNS] = {0};
    bool made = true, is_paired = !of_phases && pair_types(scope, types);
    for (size_t run = 0; made && run < DIFF_RUNS; run++) {
        Scope own;
        made = runs_open(scope, run * (scope->runs.count - 1), &own);
        own.request.type = is_paired ? types[run].at : own.request.type;
        made = made && take_profile(&own, split, of_phases, &runs[run]);
        runs[run].type = types[0];
        scope_close(&own);
    }
    *diff = made ? diff_of(runs, split, scope->work) : (Diff){0};
    for (size_t run = 0; run < DIFF_RUNS; run++)
        free(runs[run].profile.at);
    return made;
}

static void add_row(Table *table, const DiffEntry *entry, Split split)
{
    Cell *row = table_add_row(table);
    row[TYPE] = entry->type;
    row[NAME] = entry->name;
    row[CHANGE] = entry->change;
    row[RATIO] = entry->ratio;
    for (size_t run = 0; run < DIFF_RUNS; run++) {
        row[TOTAL + run] = entry->total[run];
        row[PER_LANE + run] = entry->per_lane[run];
        row[OCCURRENCES + run] = entry->count[run];
    }
    if (split >= SPLIT_BY_RANK)
        row[RANK] = entry->rank;
    if (split == SPLIT_BY_LANE)
        row[LANE] = entry->lane;
}

bool changes_table(const Scope *scope, Split split, bool of_phases, Table *table)
{
    table_add_columns(table, COLUMNS, RANK + split);
    for (size_t run = 0; split && run < DIFF_RUNS; run++)
        table->columns[PER_LANE + run].flags |= COLUMN_DETAIL;
    Diff diff;
    bool made = changes_find(scope, split, of_phases, &diff);
    EACH (entry, diff)
        /* The time between the phases is none of them. */
        if (!(of_phases && entry->outside) && !work_stopped(table->work))
            add_row(table, entry, split);
    free(diff.at);
    Text types[DIFF_RUNS];
    if (made && !of_phases && pair_types(scope, types))
        table_note(table, "The runs have no type in common, so %s of A is compared with %s of %c.",
                   types[0].at, types[1].at, runs_letter(scope->runs.count - 1));
    return made;
}

static void sign_bar(const Table *table, const Cell *cells, Picture *picture, Band *band)
{
    (void)table;
    band->value = cell_as_real(cells[CHANGE]);
    if (band->value > 0)
        band->note = text_format(&picture->arena, "+%s", band->note.at);
}

/* Every other tick, on both sides of the middle. */
static void mirror_axis(Picture *picture)
{
    size_t count = picture->ticks.count, apart = picture->vector || count < 4 ? 1 : 2;
    Tick *ticks = memcpy(arena_get(&picture->arena, count * sizeof *ticks), picture->ticks.at,
                         count * sizeof *ticks);
    picture->ticks.count = 0;
    for (size_t i = (count - 1) / apart * apart; i; i -= apart)
        picture_add_tick(picture, 0.5 - ticks[i].at / 2,
                         text_format(&picture->arena, "-%s", ticks[i].label.at).at);
    for (size_t i = 0; i < count; i += apart)
        picture_add_tick(picture, 0.5 + ticks[i].at / 2,
                         text_format(&picture->arena, "%s%s", i ? "+" : "", ticks[i].label.at).at);
}

void changes_draw(const Scope *scope, Table *table, Picture *picture)
{
    char last = runs_letter(scope->runs.count - 1);
    bars_of_table_worded(table, picture, sign_bar);
    mirror_axis(picture);
    BarPart gain = bars_add_part(picture, text_format(&picture->arena, "less in %c", last),
                                 colour_of_change(-1), TEXT("")),
            loss = bars_add_part(picture, text_format(&picture->arena, "more in %c", last),
                                 colour_of_change(1), TEXT(""));
    EACH (band, picture->bands) {
        const BarPart *part = band->value > 0 ? &loss : &gain;
        Box *box = arena_get(&picture->arena, sizeof *box);
        *box = (Box){.from = 0.5 + fmin(band->value, 0) / 2,
                     .to = 0.5 + fmax(band->value, 0) / 2,
                     .colour = part->colour,
                     .letter = part->letter};
        band->boxes = box;
        band->box_count = 1;
    }
    picture->title = text_format(&picture->arena, "What changed from A to %c", last);
    picture->axis_title = TEXT("Change in total time");
}
