#include "views/memory/figures.h"

const char NO_SAMPLES[] =
    "No line has a rank with its RSS or HWM; --memory-pattern reads lines of other shapes.";

const char *memory_figure_title(Figure figure)
{
    static const char *const TITLES[FIGURE_COUNT] = {
        [FIGURE_RSS] = "Last RSS", [FIGURE_HWM] = "Peak HWM", [FIGURE_GROWTH] = "Growth"};
    return TITLES[figure];
}

Text memory_spread_text(const Footprints *footprints, Figure figure, Arena *arena)
{
    const Spread *spread = &footprints->spreads[figure];
    return text_format(arena, "min %s, mean %s, max %s on rank %d", units_bytes(spread->least).text,
                       units_bytes(spread->mean).text, units_bytes(spread->most).text,
                       footprints->trace->lanes.at[spread->most_lane].rank);
}

bool trace_has_memory(const Trace *trace)
{
    return trace->samples.columns;
}
