#include "analysis/footprint.h"

#include "base/sort.h"

#include <math.h>

/* Growth is odd if it passes the median by this many median deviations, which is five standard
 * deviations of normal noise; and by a tenth of the usual size; and by more than rounding. */
enum { ODD_DEVIATIONS = 8, ODD_SHARE = 10, ODD_BYTES = 2 << 20 };

static void add_sample(Footprints *footprints, Footprint *footprint, Time time, int64_t rss,
                       int64_t hwm)
{
    int64_t *figures = footprint->figures;
    if (!footprint->count++)
        *footprint = (Footprint){
            {NO_FIGURE, NO_FIGURE, NO_FIGURE}, -1, .first = footprint->first, .count = 1};
    if (hwm >= 0)
        figures[FIGURE_HWM] = MAX(figures[FIGURE_HWM], hwm);
    if (rss < 0)
        return;
    footprint->first_time = footprint->first_rss < 0 ? time : footprint->first_time;
    footprint->last_time = time;
    footprint->first_rss = footprint->first_rss < 0 ? rss : footprint->first_rss;
    figures[FIGURE_RSS] = rss;
    figures[FIGURE_GROWTH] = rss - footprint->first_rss;
    footprints->least_rss = MIN(footprints->least_rss, rss);
    footprints->most_rss = MAX(footprints->most_rss, rss);
}

static void read_samples(Footprints *footprints, const Selection *selection)
{
    const Series *samples = &footprints->trace->samples;
    for (size_t block = 0; block < samples->blocks.count; block++) {
        int64_t times[BLOCK_ROWS], lanes[BLOCK_ROWS], rss[BLOCK_ROWS], hwm[BLOCK_ROWS];
        series_unpack(samples, block, SAMPLE_TIME, times);
        series_unpack(samples, block, SAMPLE_LANE, lanes);
        series_unpack(samples, block, SAMPLE_RSS, rss);
        series_unpack(samples, block, SAMPLE_HWM, hwm);
        for (size_t slot = 0, count = series_block_rows(samples, block); slot < count; slot++) {
            Footprint *footprint = &footprints->lanes[lanes[slot]];
            if (!selection->has[lanes[slot]])
                continue;
            if (window_overlaps(selection->window, times[slot], times[slot]))
                add_sample(footprints, footprint, times[slot], rss[slot], hwm[slot]);
            else
                footprint->first += !footprint->count;
        }
    }
}

double footprint_growth_rate(const Trace *trace, const Footprint *footprint)
{
    Time length = footprint->last_time - footprint->first_time;
    return length > 0 ? (double)footprint->figures[FIGURE_GROWTH] / (double)length *
                            (double)POWER_OF_TEN[trace->decimals]
                      : NAN;
}

static Spread spread_of(const Footprints *footprints, const Ids *lanes, Figure figure)
{
    Spread spread = {.least = INT64_MAX, .most = INT64_MIN};
    EACH (lane, *lanes) {
        int64_t value = footprints->lanes[*lane].figures[figure];
        if (value == NO_FIGURE)
            continue;
        spread.ranks++;
        spread.sum += value;
        spread.least_lane = value < spread.least ? *lane : spread.least_lane;
        spread.most_lane = value > spread.most ? *lane : spread.most_lane;
        spread.least = MIN(spread.least, value);
        spread.most = MAX(spread.most, value);
    }
    spread.mean = spread.ranks ? (int64_t)(spread.sum / spread.ranks) : 0;
    return spread;
}

/* The lower median, so that of two ranks the one that grows more can stand out. */
static int64_t median(Keyed *values, size_t count)
{
    sort_keyed(values, count);
    return values[(count - 1) / 2].key;
}

/* Puts the ranks that grow unlike the others in the order, the fastest first. */
static void find_growing(Footprints *footprints, const Ids *lanes)
{
    size_t count = 0;
    Keyed *growths = NEW_RAW(Keyed, lanes->count), *others = NEW_RAW(Keyed, lanes->count);
    EACH (lane, *lanes) {
        const Footprint *footprint = &footprints->lanes[*lane];
        others[count] = (Keyed){footprint->first_rss, 0};
        growths[count] = (Keyed){footprint->figures[FIGURE_GROWTH], *lane};
        count += footprint->first_rss >= 0;
    }
    int64_t size = median(others, count), usual = footprints->usual_growth = median(growths, count);
    for (size_t i = 0; i < count; i++)
        others[i].key = llabs(growths[i].key - usual);
    Wide margin = MAX((Wide)median(others, count) * ODD_DEVIATIONS,
                      MAX(((Wide)size + MAX(usual, 0)) / ODD_SHARE, ODD_BYTES));
    for (; count && growths[count - 1].key > MAX(usual, 0) + margin; count--) {
        footprints->lanes[growths[count - 1].item].grows = true;
        *PUSH(footprints->order) = (LaneId)growths[count - 1].item;
    }
    footprints->growing = footprints->order.count;
    free(growths);
    free(others);
}

static void order_the_rest(Footprints *footprints, const Ids *lanes)
{
    const RankMemory *memory = footprints->trace->memory.at;
    EACH (lane, *lanes)
        footprints->unfinished += !memory[*lane].finished;
    for (int finished = 0; finished < 2; finished++)
        EACH (lane, *lanes)
            if (!footprints->lanes[*lane].grows && memory[*lane].finished == finished)
                *PUSH(footprints->order) = *lane;
}

static void compare_ranks(Footprints *footprints, const Selection *selection)
{
    read_samples(footprints, selection);
    Ids lanes = {0};
    EACH (lane, selection->lanes)
        if (footprints->lanes[*lane].count)
            *PUSH(lanes) = *lane;
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        footprints->spreads[figure] = spread_of(footprints, &lanes, figure);
    if (footprints->spreads[FIGURE_GROWTH].ranks)
        find_growing(footprints, &lanes);
    order_the_rest(footprints, &lanes);
    free(lanes.at);
}

static void index_samples(Footprints *footprints)
{
    const Trace *trace = footprints->trace;
    footprints->starts = NEW(size_t, trace->memory.count + 1);
    for (size_t lane = 0; lane < trace->memory.count; lane++)
        footprints->starts[lane + 1] =
            footprints->starts[lane] + (size_t)trace->memory.at[lane].samples;
    footprints->rows = NEW_RAW(size_t, trace->samples.count);
    for (size_t block = 0; block < trace->samples.blocks.count; block++) {
        int64_t lanes[BLOCK_ROWS], numbers[BLOCK_ROWS];
        series_unpack(&trace->samples, block, SAMPLE_LANE, lanes);
        series_unpack(&trace->samples, block, SAMPLE_NUMBER, numbers);
        for (size_t slot = 0; slot < series_block_rows(&trace->samples, block); slot++)
            footprints->rows[footprints->starts[lanes[slot]] + (size_t)numbers[slot]] =
                block * BLOCK_ROWS + slot;
    }
}

typedef struct {
    Footprints *footprints;
    const Selection *selection;
} Pass;

/* Comparing and indexing do not depend on each other, so they run side by side. */
static void find_part(void *context, size_t part, size_t worker)
{
    (void)worker;
    const Pass *pass = context;
    if (part)
        index_samples(pass->footprints);
    else
        compare_ranks(pass->footprints, pass->selection);
}

Footprints footprints_find(const Trace *trace, const Selection *selection, bool indexed, Work *work)
{
    Footprints footprints = {trace, NEW(Footprint, trace->lanes.count), .least_rss = INT64_MAX};
    work_all(work, 1U + indexed, find_part, &(Pass){&footprints, selection});
    return footprints;
}

void footprints_free(Footprints *footprints)
{
    free(footprints->lanes);
    free(footprints->order.at);
    free(footprints->starts);
    free(footprints->rows);
}
