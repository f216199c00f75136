#include "views/figures/path_picture.h"

#include "base/sort.h"
#include "base/utf8.h"

#include <math.h>

enum { MOST_PRINTED = 32, LOWEST_SCALED = 3, TALLEST_LANE = 6, NOTE_CELLS = 8 };

static int by_position(const void *a, const void *b, void *trace)
{
    const Lane *lanes = ((const Trace *)trace)->lanes.at;
    return ORDER(lanes[((const PathShare *)a)->id].position,
                 lanes[((const PathShare *)b)->id].position);
}

/* A copy only if some are hidden. */
static PathSteps shown_steps(const Table *table, const PathStep *steps)
{
    PathSteps shown = {0};
    const Mask *mask = &table->partitions.at[0].mask;
    if (mask->count == mask->size)
        return (PathSteps){(PathStep *)steps, mask->size};
    for (uint64_t i = mask_next(mask, 0); i < mask->size; i = mask_next(mask, i + 1))
        *PUSH(shown) = steps[i];
    return shown;
}

static void add_band(Picture *picture, Text label, LaneId lane, double share)
{
    Band *band = picture_add_band(picture, BAND_AREA, label);
    band->lane = lane;
    band->top = TEXT("100%");
    band->bottom = TEXT("0%");
    band->colour = lane == NO_LANE ? GREY_COLOUR : colour_of_series(0);
    band->note = picture_text(picture, units_percent(share).text);
    memset(band->levels, 0, picture->columns * sizeof *band->levels);
}

/* The lanes that hold most of the path get a band each, in their order, and the rest share one. */
static void add_bands(Picture *picture, PathShares shares, Time length)
{
    const Trace *trace = picture->trace;
    size_t room = picture->scrolls ? MAX(picture->height, 2) : MOST_PRINTED,
           own = shares.count > room ? room - 1 : shares.count, widest = strlen("1,000 others");
    PathShares first = {shares.at, own};
    SORT_WITH(first, by_position, (void *)trace);
    widest = own < shares.count ? widest : 0;
    EACH (share, first)
        widest = MAX(widest, utf8_width(lane_title(trace, share->id, &picture->arena)));
    picture->margin = NOTE_CELLS;
    picture_lay_out(picture, widest, SIZE_MAX);
    EACH (share, first)
        add_band(picture, lane_title(trace, share->id, &picture->arena), share->id,
                 (double)share->time / (double)length);
    Time rest = 0;
    for (size_t i = own; i < shares.count; i++)
        rest += shares.at[i].time;
    if (own < shares.count)
        add_band(picture,
                 text_format(&picture->arena, "%s others", units_count(shares.count - own).text),
                 NO_LANE, (double)rest / (double)length);
    /* Without a scale, it would be unclear which label a tall band has. */
    size_t height = picture->scrolls ? room / MAX(picture->bands.count, 1) : 1;
    EACH (band, picture->bands)
        band->height = height < LOWEST_SCALED ? 1 : MIN(height, TALLEST_LANE);
}

static void fill_bands(Picture *picture, const PathSteps *steps, Window window)
{
    uint32_t *band_of = NEW(uint32_t, picture->trace->lanes.count); /* from the last */
    for (size_t i = 0; i < picture->bands.count; i++)
        if (picture->bands.at[i].lane != NO_LANE)
            band_of[picture->bands.at[i].lane] = (uint32_t)(picture->bands.count - 1 - i);
    Window cell = {window.from, window_part(window, 1, picture->columns), false};
    size_t column = 0;
    EACH (step, *steps) {
        float *levels = (&LAST(picture->bands) - band_of[step->lane])->levels;
        for (;;) {
            levels[column] +=
                (float)window_clip(cell, step->from, step->to) / (float)MAX(cell.to - cell.from, 1);
            if (step->to <= cell.to || column + 1 == picture->columns)
                break;
            column++;
            cell = (Window){cell.to, window_part(window, column + 1, picture->columns), false};
        }
    }
    free(band_of);
}

void path_picture_draw(const Table *table, const PathStep *steps, Window window, Picture *picture)
{
    PathSteps shown = table->partitions.count ? shown_steps(table, steps) : (PathSteps){0};
    PathShares shares = path_steps_shares(table->trace, &shown, true);
    picture->title = TEXT("Who holds the critical path");
    picture->subtitle = TEXT("on the right, each one's share of the time");
    add_bands(picture, shares, MAX(window.to - window.from, 1));
    picture_time_axis(picture, window);
    if (picture->bands.count)
        fill_bands(picture, &shown, window);
    free(shares.at);
    if (shown.at != steps)
        free(shown.at);
}

void path_picture_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                          Inspection *inspection)
{
    const Band *own = &picture->bands.at[band];
    Time time = window_part(row->scope->selection.window, 2 * column + 1, 2 * picture->columns);
    inspection->text =
        text_format(row->arena, "%.*s: on the path for %s of this column", WHOLE(own->label),
                    units_percent(fmin(own->levels[column], 1)).text);
    inspection->target = (Target){.view = "timeline",
                                  .has_lane = own->lane != NO_LANE,
                                  .lane = own->lane,
                                  .has_time = true,
                                  .time = time,
                                  .end = time,
                                  .show = "path"};
}
