#include "views/picture.h"

#include "analysis/useful.h"
#include "trace/symbol.h"

#include <math.h>

enum { NARROWEST_GUTTER = 4, CELLS_PER_TICK = 14, SVG_TICKS = 9 };

void picture_free(Picture *picture)
{
    free(picture->bands.at);
    free(picture->ticks.at);
    free(picture->iterations.at);
    free(picture->arrows.at);
    free(picture->cursor_arrows.at);
    free(picture->legend.at);
    arena_free(&picture->arena);
    *picture = (Picture){0};
}

void picture_lay_out(Picture *picture, size_t widest_label, size_t most)
{
    size_t room = picture->vector ? 48 : MAX(picture->width / 4, NARROWEST_GUTTER);
    picture->gutter = widest_label ? MIN(widest_label, room) + 2 + picture->figure_width : 0;
    size_t left = picture->vector
                      ? picture->width
                      : picture->width - MIN(picture->gutter + picture->margin, picture->width);
    picture->columns = picture->part_columns
                           ? picture->part_columns
                           : CLAMP(left * MAX(picture->grain, 1), 1, MAX(most, 1));
}

Band *picture_add_band(Picture *picture, BandKind kind, Text label)
{
    Band *band = PUSH(picture->bands);
    *band = (Band){.kind = kind,
                   .label = text_keep(&picture->arena, label),
                   .height = 1,
                   .lane = NO_LANE,
                   .depth = -1};
    size_t columns = picture->columns;
    if (kind == BAND_STATES) {
        band->slices =
            memset(arena_get(&picture->arena, columns * sizeof(Slice)), 0, columns * sizeof(Slice));
    } else if (kind == BAND_NAMES) {
        band->names =
            memset(arena_get(&picture->arena, columns * sizeof(Name)), 0, columns * sizeof(Name));
    } else if (kind < BAND_BAR) {
        band->levels = arena_get(&picture->arena, columns * sizeof(float));
        for (size_t i = 0; i < columns; i++)
            band->levels[i] = NAN;
    }
    if (kind <= BAND_HEAT)
        band->marks = memset(arena_get(&picture->arena, columns), 0, columns);
    picture->all_bands = MAX(picture->all_bands, picture->bands.count);
    return band;
}

Text picture_text(Picture *picture, const char *text)
{
    return text_keep(&picture->arena, text_of(text));
}

void picture_add_tick(Picture *picture, double at, const char *label)
{
    *PUSH(picture->ticks) = (Tick){at, picture_text(picture, label)};
}

double picture_round_up(double least)
{
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

Text picture_round_text(const Trace *trace, double value, Unit unit, Arena *arena)
{
    Buffer text = {0};
    cell_add_readable(&text, cell_real(value), unit, trace);
    const char *whole = buffer_terminated(&text), *point = strchr(whole, '.'),
               *end = point ? point + 1 + strspn(point + 1, "0123456789") : whole, *cut = end;
    while (point && cut > point && (cut[-1] == '0' || cut[-1] == '.'))
        cut--;
    Text kept = text_format(arena, "%.*s%s", (int)(cut - whole), whole, end);
    buffer_free(&text);
    return kept;
}

const Box *picture_box_near(const Picture *picture, const Band *band, size_t column)
{
    double at = ((double)column + 0.5) / (double)MAX(picture->columns, 1);
    const Box *nearest = NULL;
    for (const Box *box = band->boxes; box && box < band->boxes + band->box_count; box++)
        if (!nearest || box->from - at < at - nearest->to)
            nearest = box;
    return nearest;
}

void picture_time_axis(Picture *picture, Window window)
{
    int decimals = picture->trace->decimals;
    Time length = MAX(window.to - window.from, 1), largest = MAX(-window.from, window.to);
    size_t width = strlen(units_instant(largest, decimals, length / 20, largest).text) + 4;
    Time wanted = picture->vector
                      ? SVG_TICKS
                      : (Time)MAX((picture->width - MIN(picture->gutter, picture->width)) /
                                      MAX(width, CELLS_PER_TICK),
                                  1);
    Time step = units_round_step(length / wanted);
    for (Wide time = window.from / step * (Wide)step; time <= window.to; time += step)
        if (time >= window.from)
            picture_add_tick(picture, (double)(time - window.from) / (double)length,
                             units_instant((Time)time, decimals, step, largest).text);
    picture->axis_title = TEXT("Time");
    picture->over_time = true;
}

Text short_name(const Trace *trace, Name name)
{
    Text text = symbol_label(trace, name), rest = text;
    /* A prefix ends at an underscore, unless it has ended at a colon, as in gloo:all_reduce. */
    bool has_prefix = trace_role(trace, name) >= ROLE_MPI &&
                      text_skip_past(&rest, text.at[strcspn(text.at, ":_")] == ':' ? ":" : "_");
    return has_prefix && rest.size ? rest : text;
}
