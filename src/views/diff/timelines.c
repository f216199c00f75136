#include "views/diff/timelines.h"

#include "base/sort.h"
#include "base/utf8.h"
#include "trace/index.h"
#include "trace/symbol.h"
#include "views/palette.h"
#include "views/runs.h"

#include <math.h>

extern const View TIMELINE_VIEW;

/* One run's part of the picture. */
typedef struct {
    Window window;
    size_t columns, end_band;
} Part;

typedef struct {
    Swatch swatch;
    size_t rank; /* its earliest place in the legend of any run */
} Entry;

typedef struct {
    Scope *scope;
    Picture *picture;
    Scope runs[MOST_RUNS];
    Part *parts;
    double seconds; /* of the axis */
    ARRAY(Entry) entries;
    Dict places; /* of those, plus one, by name */
} Stacking;

static double seconds_of(const Scope *run)
{
    Window window = run->selection.window;
    return (double)(window.to - window.from) * pow(10, -run->trace->decimals);
}

static void lay_out(const Stacking *stacking)
{
    enum { MEASURED = 256 };
    Picture *picture = stacking->picture;
    size_t widest = 1;
    for (size_t run = 0; run < stacking->scope->runs.count; run++) {
        const Trace *trace = stacking->runs[run].trace;
        const Ids *lanes = &stacking->runs[run].selection.lanes;
        for (size_t left = lanes->count; left; left -= MIN(left, 1 + lanes->count / MEASURED)) {
            LaneId lane = lanes->at[left - 1];
            widest = MAX(widest, utf8_width(lane_title(trace, lane, &picture->arena)) +
                                     trace->lanes.at[lane].depth);
        }
    }
    picture->figure_width = strlen(" 100%");
    picture_lay_out(picture, widest, SIZE_MAX);
}

/* Windows that begin at different times are lined up at their starts. */
static void add_axis(const Stacking *stacking)
{
    Scope *scope = stacking->scope;
    const Trace *trace = scope->trace;
    Window *axis = &scope->selection.window;
    axis->to = axis->from +
               (Time)fmin(round(stacking->seconds * pow(10, trace->decimals)), (double)TIME_LIMIT);
    bool together = true;
    for (const Scope *run = stacking->runs; run < stacking->runs + scope->runs.count; run++)
        together &= !cell_compare(cell_time(run->trace, run->selection.window.from),
                                  cell_time(trace, axis->from));
    picture_time_axis(stacking->picture, together ? *axis : (Window){0, axis->to - axis->from});
    if (together)
        return;
    Picture *picture = stacking->picture;
    picture->axis_title = TEXT("Time from the start of each run's window");
    /* In characters, an axis of time has no title. */
    picture->subtitle = picture->vector ? TEXT("") : picture->axis_title;
}

static void copy_band(Picture *picture, const Picture *part, const Band *from)
{
    Band *band = picture_add_band(picture, from->kind, from->label);
    band->figure = text_keep(&picture->arena, from->figure);
    band->indent = from->indent;
    band->height = from->height;
    band->lane = from->lane;
    band->colour = from->colour;
    for (size_t column = 0; from->kind != BAND_EMPTY && column < part->columns; column++) {
        if (!from->slices) {
            band->levels[column] = from->levels[column];
            continue;
        }
        Slice *slice = &band->slices[column];
        *slice = from->slices[column];
        slice->name = palette_import(picture->trace, part->trace, slice->name);
        slice->other = palette_import(picture->trace, part->trace, slice->other);
        band->marks[column] = from->marks[column] & MARK_START;
    }
}

/* The legend has the names that are drawn. With two runs, the largest have their share in each. */
static void add_legend(Stacking *stacking, const Picture *part, size_t run)
{
    Picture *picture = stacking->picture;
    Dict drawn = {0};
    EACH (band, part->bands)
        for (size_t column = 0; band->slices && column < part->columns; column++) {
            dict_get(&drawn, 0, KEY(band->slices[column].name));
            dict_get(&drawn, 0, KEY(band->slices[column].other));
        }
    EACH (from, part->legend) {
        size_t index = (size_t)(from - part->legend.at);
        if (!from->name || !dict_find(&drawn, 0, KEY(from->name)))
            continue;
        Name name = palette_import(picture->trace, part->trace, from->name);
        uint64_t *place = dict_put(&stacking->places, 0, KEY(name));
        if (!*place) {
            *PUSH(stacking->entries) =
                (Entry){{.name = name, .label = text_keep(&picture->arena, from->label)}, index};
            *place = stacking->entries.count;
        }
        Entry *entry = &stacking->entries.at[*place - 1];
        Text *figure = &entry->swatch.figure;
        entry->rank = MIN(entry->rank, index);
        if (from->figure.size && stacking->scope->runs.count == 2)
            *figure = text_format(&picture->arena, "%.*s%s%c %s", WHOLE(*figure),
                                  figure->size ? ", " : "", runs_letter(run), from->figure.at);
    }
    dict_free(&drawn);
}

static int by_rank(const void *a, const void *b)
{
    const Entry *left = a, *right = b;
    return left->rank != right->rank ? ORDER(left->rank, right->rank)
                                     : ORDER(left->swatch.name, right->swatch.name);
}

static void finish_legend(Stacking *stacking)
{
    enum { MOST_FIGURES = 6 };
    SORT(stacking->entries, by_rank);
    EACH (entry, stacking->entries) {
        entry->swatch.figure = entry->rank < MOST_FIGURES ? entry->swatch.figure : TEXT("");
        *PUSH(stacking->picture->legend) = entry->swatch;
    }
}

static Text heading_of(const Scope *run, size_t index, Arena *arena)
{
    Window window = run->selection.window;
    return text_format(arena, "%c: %.*s, %s, %s", runs_letter(index), WHOLE(runs_file(run->trace)),
                       runs_size(run->trace).text,
                       units_time(window.to - window.from, run->trace->decimals).text);
}

static bool add_run(Stacking *stacking, size_t index)
{
    Picture *picture = stacking->picture;
    Scope run = stacking->runs[index];
    size_t grain = MAX(picture->grain, 1),
           cells = (size_t)lround(seconds_of(&run) / stacking->seconds *
                                  (double)picture_cells(picture));
    run.request = (Request){
        .type = run.request.type, .match = run.request.match, .exclude = run.request.exclude};
    Picture part = {
        .width = picture->width,
        .height = MAX(picture->height / stacking->scope->runs.count, 2) - 1,
        .vector = picture->vector,
        .lines = picture->lines ? MAX(picture->lines / stacking->scope->runs.count, 2) - 1 : 0,
        .grain = picture->grain,
        .scrolls = picture->scrolls,
        .part_columns = MIN(MAX(cells, 1) * grain, picture->columns),
        .focus = NO_LANE};
    if (picture->scrolls && !run.trace->cache->indexed)
        index_all_tracks(run.trace, run.work);
    bool drawn = view_picture(&TIMELINE_VIEW, &run, NULL, &part);
    picture_add_band(picture, BAND_EMPTY, heading_of(&run, index, &picture->arena));
    for (size_t i = 0; drawn && i < part.bands.count; i++)
        copy_band(picture, &part, &part.bands.at[i]);
    add_legend(stacking, &part, index);
    if (part.figures_title.size)
        picture->figures_title = part.figures_title;
    if (part.note.size && !picture->note.size)
        picture->note =
            text_format(&picture->arena, "%c: %.*s", runs_letter(index), WHOLE(part.note));
    stacking->parts[index] = (Part){run.selection.window, part.columns, picture->bands.count};
    picture_free(&part);
    return drawn;
}

bool timelines_draw(Scope *scope, Picture *picture)
{
    size_t count = scope->runs.count;
    Stacking stacking = {scope, picture, .parts = arena_get(&picture->arena, count * sizeof(Part))};
    bool drawn = true;
    for (size_t run = 0; drawn && run < count; run++) {
        drawn = runs_open(scope, run, &stacking.runs[run]);
        stacking.seconds = fmax(stacking.seconds, seconds_of(&stacking.runs[run]));
    }
    picture->title = TEXT("The runs on one axis");
    picture->own = stacking.parts;
    picture->scroll = 0;
    picture->first_band = 1;
    if (drawn) {
        stacking.seconds = fmax(stacking.seconds, pow(10, -scope->trace->decimals));
        lay_out(&stacking);
        add_axis(&stacking);
    }
    for (size_t run = 0; drawn && run < count; run++)
        drawn = add_run(&stacking, run);
    for (size_t run = 0; run < count; run++)
        scope_close(&stacking.runs[run]);
    finish_legend(&stacking);
    free(stacking.entries.at);
    dict_free(&stacking.places);
    return drawn;
}

void timelines_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                       Inspection *inspection)
{
    const Part *parts = picture->own;
    size_t run = 0;
    if (!picture->over_time)
        return;
    while (run + 1 < row->scope->runs.count && band >= parts[run].end_band)
        run++;
    const Trace *trace = row->scope->runs.at[run];
    const Band *own = &picture->bands.at[band];
    Window window = parts[run].window;
    if (!own->slices || column >= parts[run].columns) {
        inspection->text = text_format(row->arena, "%c%s: Enter opens its Overview",
                                       runs_letter(run), own->slices ? " has ended" : "");
        inspection->target = (Target){.view = "summary", .run = run + 1};
        return;
    }
    Time time = window_part(window, 2 * column + 1, 2 * parts[run].columns);
    Name name = own->slices[column].name;
    inspection->text =
        text_format(row->arena, "%c, %s at %s: %s", runs_letter(run), own->label.at,
                    units_instant(time, trace->decimals, (window.to - window.from) / 1000,
                                  MAX(-window.from, window.to))
                        .text,
                    name ? symbol_shown(picture->trace, name, row->arena).at : "no state");
    inspection->target = (Target){.view = "timeline",
                                  .run = run + 1,
                                  .has_lane = true,
                                  .has_time = true,
                                  .lane = own->lane,
                                  .time = time,
                                  .end = time};
}
