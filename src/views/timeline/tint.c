#include "views/timeline/tint.h"

#include "analysis/counter_value.h"
#include "base/sort.h"
#include "trace/extras.h"
#include "views/records/counter_choice.h"
#include "views/timeline/phased.h"

#include <math.h>

enum { NO_BURST = HAS_COLOUR | FAINT_COLOUR | 0x8a8a8a, SHADES = 32 };

static Name field_called(const Trace *trace, const char *name)
{
    EACH (field, trace->extra_fields[KIND_STATE])
        if (text_is_folded(trace_text(trace, *field), name))
            return *field;
    return NO_NAME;
}

bool tint_choose(Timeline *timeline)
{
    Scope *scope = timeline->scope;
    Arena *arena = &timeline->picture->arena;
    const char *what = scope->request.colour_by;
    if (!what)
        return true;
    Tint *tint = timeline->picture->own = arena_get(arena, sizeof *tint);
    *tint = (Tint){.title = what, .field = field_called(scope->trace, what)};
    tint->kind = strcmp(what, "duration") == 0 ? TINT_DURATION
                 : tint->field                 ? TINT_FIELD
                                               : TINT_COUNTER;
    if (tint->kind != TINT_COUNTER)
        return true;
    CounterChoice choice;
    bool known =
        counter_choice_find(scope, what, &choice) && counter_choice_make_formulas(scope, &choice);
    tint->counters.at = arena_get(arena, (choice.types.count + 1) * sizeof(TypeId));
    EACH (type, choice.types)
        tint->counters.at[tint->counters.count++] = *type;
    counter_choice_free(&choice);
    return known;
}

/* Reads the values of one lane. It is quickest if the times rise. */
typedef struct {
    const Trace *trace;
    const Tint *tint;
    const Track *states, *values;
    size_t state_row, value_row;
} Reader;

static Reader reader_of(const Picture *picture, const Band *band)
{
    const Tint *tint = picture->own;
    const Trace *trace = picture->trace;
    Reader reader = {trace, tint, band->track};
    if (tint->kind == TINT_FIELD)
        reader.values = phased_source(trace, (Track *)band->track);
    EACH (type, tint->counters)
        reader.values = reader.values ? reader.values : trace_track(trace, band->lane, *type);
    return reader;
}

static size_t row_at(const Track *track, Time time, size_t *near)
{
    TrackPoint point = track_point(track, time + 1, *near);
    size_t row = point.row ? point.row - 1 : NO_ROW;
    *near = point.row;
    while (row != NO_ROW && state_end(track, row) <= time)
        row = state_parent(track, row);
    return row;
}

static bool is_tinted(const Trace *trace, const Tint *tint, Name name)
{
    Tone tone = tone_of_name(trace, name);
    return tint->bursts_only ? tone == TONE_WORK : tone != TONE_NOTHING;
}

static bool is_rate(const Trace *trace, const Tint *tint)
{
    return tint->counters.count &&
           trace_type(trace, tint->counters.at[0])->meaning == MEANING_INCREASE;
}

static double field_of(const Reader *reader, size_t row)
{
    double value;
    for (Extras extras = extras_of(reader->trace, series_bytes(&reader->values->rows, row));
         extras_next(&extras);)
        if (extras.name == reader->tint->field && number_real(extras.value, &value))
            return isfinite(value) ? value : NAN;
    return NAN;
}

static double counter_of(const Reader *reader, size_t row)
{
    const Track *track = reader->values;
    const Type *type = trace_type(reader->trace, track->type);
    double value = cell_as_real(counter_value(type, track, row));
    Time span = series_get(&track->rows, row, COUNTER_SPAN);
    if (type->meaning != MEANING_INCREASE)
        return isfinite(value) ? value : NAN;
    return value > (double)counter_limit(reader->trace, span)
               ? NAN
               : value / (double)span * pow(10, reader->trace->decimals);
}

/* NaN where there is no burst, or it has no value. */
static double value_at(Reader *reader, const uint8_t *wanted, Time time)
{
    size_t row = row_at(reader->states, time, &reader->state_row);
    Name name = row == NO_ROW ? NO_NAME : state_name(reader->states, row);
    if (!is_tinted(reader->trace, reader->tint, name) || (wanted && !wanted[name]))
        return NAN;
    if (reader->tint->kind == TINT_DURATION)
        return (double)series_get(&reader->states->rows, row, STATE_SPAN);
    row = reader->values ? row_at(reader->values, time, &reader->value_row) : NO_ROW;
    return row == NO_ROW ? NAN : (reader->tint->field ? field_of : counter_of)(reader, row);
}

/* Durations differ by factors, so their scale is logarithmic. */
static double to_scale(const Tint *tint, double value)
{
    return tint->kind == TINT_DURATION ? log(value) : value;
}

/* The mean at a few evenly spread instants, so that the cost does not grow with the window. If
 * those miss every burst, it is the value of one of the first. */
static double level_of(Reader *reader, const uint8_t *wanted, Window column, size_t instants)
{
    enum { MOST_ROWS = 16 };
    double sum = 0, count = 0;
    for (size_t i = 0; i < instants; i++) {
        double value = value_at(reader, wanted, window_part(column, 2 * i + 1, 2 * instants));
        sum += isnan(value) ? 0 : to_scale(reader->tint, value);
        count += !isnan(value);
    }
    if (count > 0)
        return sum / count;
    const Track *states = reader->states;
    double value = value_at(reader, wanted, column.from);
    for (size_t row = reader->state_row, end = MIN(row + MOST_ROWS, states->rows.count);
         isnan(value) && row < end && state_start(states, row) < column.to; row++)
        value = value_at(reader, wanted, state_start(states, row));
    return to_scale(reader->tint, value);
}

static bool takes_tint(const Band *band)
{
    return band->slices && band->track && band->depth < 0;
}

static void read_band(void *context, size_t index, size_t worker)
{
    enum { INSTANTS_IN_A_CELL = 4 };
    (void)worker;
    const Timeline *timeline = context;
    const Picture *picture = timeline->picture;
    Band *band = &picture->bands.at[index];
    if (!takes_tint(band))
        return;
    Reader reader = reader_of(picture, band);
    Window window = timeline->scope->selection.window;
    size_t instants = picture->vector || picture->grain > 1 ? 1 : INSTANTS_IN_A_CELL;
    for (size_t column = 0; column < picture->columns; column++) {
        const Slice *slice = &band->slices[column];
        bool has = is_tinted(picture->trace, reader.tint, slice->name) ||
                   is_tinted(picture->trace, reader.tint, slice->other);
        Window part = {window_part(window, column, picture->columns),
                       window_part(window, column + 1, picture->columns)};
        band->levels[column] =
            has ? (float)level_of(&reader, timeline->wanted, part, instants) : NAN;
    }
}

typedef struct {
    double low, high;
} Range;

/* All but a twentieth of the bursts' time at either end. It is NaN if they have no values. */
static Range usual_range(const Picture *picture)
{
    enum { MOST_COLUMNS_READ = 256, OUTSIDE = 20 };
    ARRAY(Keyed) levels = {0};
    double total = 0, passed = 0;
    EACH (band, picture->bands) {
        for (size_t column = 0; takes_tint(band) && column < picture->columns;
             column += 1 + picture->columns / MOST_COLUMNS_READ) {
            int64_t bits = real_bits(band->levels[column]);
            double weight = 1 - band->slices[column].share;
            if (isnan(band->levels[column]))
                continue;
            *PUSH(levels) =
                (Keyed){bits < 0 ? bits ^ INT64_MAX : bits, (uint64_t)real_bits(weight)};
            total += weight;
        }
    }
    Range range = {NAN, NAN};
    if (levels.count)
        sort_keyed(levels.at, levels.count);
    EACH (level, levels) {
        double value = bits_real(level->key < 0 ? level->key ^ INT64_MAX : level->key);
        range.low = passed <= total / OUTSIDE ? value : range.low;
        range.high = passed <= total - total / OUTSIDE ? value : range.high;
        passed += bits_real((int64_t)level->item);
    }
    free(levels.at);
    return range;
}

/* Measurements that differ by a few percent are not to look as unlike as colours can. */
static Range widened(const Tint *tint, Range range)
{
    const double part = 0.1;
    double least = tint->kind == TINT_DURATION  ? log1p(part)
                   : tint->kind == TINT_COUNTER ? part * fmax(fabs(range.low), fabs(range.high))
                                                : 0,
           margin = fmax(least - (range.high - range.low), 0) / 2;
    return (Range){range.low - margin, range.high + margin};
}

static Colour recoloured(const Picture *picture, Name name, Colour colour, float level)
{
    if (tone_of_name(picture->trace, name) == TONE_NOTHING)
        return colour;
    return is_tinted(picture->trace, picture->own, name) && !isnan(level)
               ? colour_of_heat(round((double)level * SHADES) / SHADES)
               : NO_BURST;
}

static void colour_band(const Picture *picture, Band *band, Range range)
{
    float *levels = band->levels;
    for (size_t column = 0; column < picture->columns; column++)
        if (!isnan(levels[column]))
            levels[column] =
                range.high > range.low
                    ? (float)CLAMP((levels[column] - range.low) / (range.high - range.low), 0, 1)
                    : 0.5F + 0.5F * (float)ORDER(levels[column], range.low);
    for (size_t column = 0; column < picture->columns; column++) {
        Slice *slice = &band->slices[column];
        /* The states on either side of an edge fill the next columns, which have their own values.
         */
        bool edge = slice->edge > 0;
        float left = edge && column ? levels[column - 1] : NAN,
              right = edge && column + 1 < picture->columns ? levels[column + 1] : NAN;
        slice->colour =
            recoloured(picture, slice->name, slice->colour, isnan(left) ? levels[column] : left);
        slice->other_colour = recoloured(picture, slice->other, slice->other_colour,
                                         isnan(right) ? levels[column] : right);
    }
}

static void add_value(const Picture *picture, double value, Buffer *text)
{
    const Tint *tint = picture->own;
    if (tint->kind == TINT_DURATION)
        buffer_string(text, units_time((Wide)round(value), picture->trace->decimals).text);
    else if (fabs(value) >= 1e3 && fabs(value) < 1e7)
        buffer_string(text, units_count((Wide)round(value)).text);
    else
        buffer_format(text, "%.3g", value);
}

static Text end_of_scale(Picture *picture, double level, bool hottest)
{
    const Tint *tint = picture->own;
    Buffer text = {0};
    if (!hottest)
        buffer_format(&text, "%s%s ", tint->title,
                      is_rate(picture->trace, tint) ? " per second" : "");
    add_value(picture, tint->kind == TINT_DURATION ? exp(level) : level, &text);
    buffer_string(&text, hottest && tint->kind == TINT_DURATION ? " (log scale)" : "");
    Text kept = text_keep(&picture->arena, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

void tint_apply(const Timeline *timeline)
{
    Picture *picture = timeline->picture;
    Tint *tint = picture->own;
    if (!tint)
        return;
    tint->bursts_only = timeline->has_work;
    EACH (band, picture->bands)
        if (takes_tint(band))
            band->levels = arena_get(&picture->arena, picture->columns * sizeof(float));
    work_each(timeline->scope->work, picture->bands.count, read_band, (void *)timeline);
    if (work_stopped(timeline->scope->work))
        return;
    Range range = widened(tint, usual_range(picture));
    EACH (band, picture->bands)
        if (takes_tint(band))
            colour_band(picture, band, range);
    picture->legend.count = 0;
    *PUSH(picture->legend) = (Swatch){
        NO_NAME, NO_BURST,
        tint->bursts_only ? TEXT("not computing, or no value") : TEXT("no value"), TEXT("")};
    picture->title = text_format(&picture->arena, "%s by %s",
                                 tint->bursts_only ? "Bursts" : picture->title.at, tint->title);
    if (isnan(range.low)) {
        timeline_add_note(timeline, text_format(&picture->arena,
                                                "Nothing here has a number for %s.", tint->title));
        return;
    }
    picture->coldest = end_of_scale(picture, range.low, false);
    picture->hottest = end_of_scale(picture, range.high, true);
}

void tint_describe(const Picture *picture, const Band *band, Time time, Buffer *text)
{
    const Tint *tint = picture->own;
    if (!tint || tint->kind == TINT_DURATION || !takes_tint(band))
        return;
    Reader reader = reader_of(picture, band);
    double value = value_at(&reader, NULL, time);
    if (isnan(value))
        return;
    buffer_format(text, ", %s ", tint->title);
    add_value(picture, value, text);
    buffer_string(text, is_rate(picture->trace, tint) ? " per second" : "");
}
