#include "views/scale.h"

#include <math.h>

double scale_top(double most, Unit unit)
{
    /* Each has quarters of at most three digits. */
    static const double ROUND[] = {1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8, 10};
    if (!(most > 0) || !isfinite(most))
        return 1;
    double multiple = 1;
    while (unit == UNIT_BYTES && most / multiple > 1000)
        multiple *= 1024;
    double power = multiple * pow(10, floor(log10(most / multiple)));
    size_t step = 0;
    while (step + 1 < COUNT(ROUND) && ROUND[step] * power < most * (1 - 1e-9))
        step++;
    return ROUND[step] * power;
}

Text scale_text(const Trace *trace, double value, Unit unit, Arena *arena)
{
    if (unit > UNIT_COUNT && (value != 0 || unit == UNIT_SHARE))
        return picture_round_text(trace, value, unit, arena);
    const char *prefix = " kMGTPE";
    for (; fabs(value) >= 999.5 && prefix[1]; prefix++)
        value /= 1000;
    return text_format(arena, "%.3g%.*s", value, *prefix != ' ', prefix);
}

Text scale_growth(const Trace *trace, double per_second, Arena *arena)
{
    double hourly = round(3600 * per_second);
    return hourly == 0 ? TEXT("steady")
                       : text_format(arena, "%s%s/h", hourly > 0 ? "+" : "",
                                     scale_text(trace, hourly, UNIT_BYTES, arena).at);
}

void scale_label(Picture *picture, Band *band, double bottom, double top, Unit unit)
{
    enum { QUARTERS = 4 };
    Text *names = arena_get(&picture->arena, (QUARTERS + 1) * sizeof *names);
    for (size_t i = 0; i <= QUARTERS; i++)
        names[i] = scale_text(picture->trace, bottom + (top - bottom) * (double)i / QUARTERS, unit,
                              &picture->arena);
    band->bottom = names[0];
    band->quarters = names + 1;
    band->top = names[QUARTERS];
}

float *scale_levels_new(Picture *picture)
{
    float *levels = arena_get(&picture->arena, picture->columns * sizeof *levels);
    for (size_t i = 0; i < picture->columns; i++)
        levels[i] = NAN;
    return levels;
}
