#include "views/timeline/legend.h"

#include "base/sort.h"
#include "trace/index.h"
#include "trace/main_type.h"

#include <math.h>

typedef struct {
    uint32_t track;
    Name name;
    Time time;
} Share;

typedef struct {
    ARRAY(Share) shares;
    char apart[THREADS_APART];
} Part;

typedef struct {
    const Timeline *timeline;
    Tally *tallies;
    Part parts[MOST_JOBS];
} Survey;

static void survey_track(void *context, size_t index, size_t worker)
{
    Survey *survey = context;
    const Scope *scope = survey->timeline->scope;
    const Track *track = survey->timeline->tracks.at[index];
    Tally *tally = &survey->tallies[worker];
    TrackPoint from = track_point(track, scope->selection.window.from, NO_ROW);
    tally_self(tally, track, from, track_point(track, scope->selection.window.to, NO_ROW));
    EACH (name, tally->names)
        if (tally->self[*name])
            *PUSH(survey->parts[worker].shares) =
                (Share){(uint32_t)index, *name ? *name : timeline_gap(survey->timeline, track),
                        tally->self[*name]};
    tally_clear(tally);
}

/* Totals are never added across types, so the figures are for the main one. */
static Name main_type(const Timeline *timeline)
{
    const Trace *trace = timeline->scope->trace;
    TypeId main = main_type_of_tracks(trace, &timeline->tracks);
    return main == NO_TYPE ? NO_NAME : trace_type(trace, main)->name;
}

static bool is_of(const Timeline *timeline, size_t track, Name type)
{
    return trace_type(timeline->scope->trace, timeline->tracks.at[track]->type)->name == type;
}

typedef struct {
    const Trace *trace;
    const Wide *totals;
} Ranking;

static int by_total(const void *a, const void *b, void *context)
{
    const Ranking *ranking = context;
    Name left = *(const Name *)a, right = *(const Name *)b;
    int order = ORDER(ranking->totals[right], ranking->totals[left]);
    return order
               ? order
               : text_compare(trace_text(ranking->trace, left), trace_text(ranking->trace, right));
}

static void add_legend(Timeline *timeline, Ids *names, const Wide *totals, size_t lanes)
{
    enum { MOST_FIGURES = 256 };
    const Trace *trace = timeline->scope->trace;
    Picture *picture = timeline->picture;
    Window window = timeline->scope->selection.window;
    SORT_UNTIL_STOPPED(*names, by_total, (&(Ranking){trace, totals}), timeline->scope->work);
    EACH (name, *names) {
        if ((timeline->wanted && !timeline->wanted[*name]) || (timeline->sifted && !*name))
            continue;
        double share = (double)totals[*name] / (double)(window.to - window.from) / (double)lanes;
        timeline->major += share >= 0.01;
        Text figure = picture->legend.count < MOST_FIGURES
                          ? picture_text(picture, units_percent(share).text)
                          : TEXT("");
        *PUSH(picture->legend) =
            (Swatch){*name, 0, *name ? short_name(trace, *name) : TEXT("no state"), figure};
    }
}

static bool ever_acts(const Trace *trace, const Track *track, Tally *tally)
{
    bool acts = false;
    tally_self(tally, track, track_point(track, trace->start, 0),
               track_point(track, trace->end, track->rows.count));
    EACH (name, tally->names)
        acts |= tally->self[*name] && tone_of_name(trace, *name) != TONE_NOTHING;
    tally_clear(tally);
    return acts;
}

/* By the whole run, so that lanes do not come and go with the window. A worker that never works is
 * worth seeing. */
static void find_blanks(Timeline *timeline, const uint8_t *active, Tally *tally)
{
    const Trace *trace = timeline->scope->trace;
    timeline->blank = NEW(uint8_t, trace->lanes.count);
    for (size_t i = 0; i < timeline->tracks.count && !work_stopped(timeline->scope->work); i++) {
        const Track *track = timeline->tracks.at[i];
        timeline->blank[track->lane] = !active[i] && track->lane != timeline->picture->focus &&
                                       trace->lanes.at[track->lane].duty != DUTY_WORKER &&
                                       !ever_acts(trace, track, tally);
        timeline->blanks += timeline->blank[track->lane];
    }
}

static void add_mixes(Timeline *timeline, const Part *part)
{
    const Picture *picture = timeline->picture;
    Window window = timeline->scope->selection.window;
    size_t named = MIN(picture->legend.count, MIX_PARTS - 1);
    EACH (share, part->shares) {
        size_t place = 0;
        while (place < named && picture->legend.at[place].name != share->name)
            place++;
        timeline->mixes[timeline->tracks.at[share->track]->lane].of[place] +=
            (float)share->time / (float)MAX(window.to - window.from, 1);
    }
}

void legend_survey(Timeline *timeline)
{
    const Scope *scope = timeline->scope;
    size_t jobs = scope->work->jobs, lanes = 0;
    Survey *survey = NEW(Survey, 1);
    *survey = (Survey){timeline, tallies_new(scope->trace, jobs)};
    work_each(scope->work, timeline->tracks.count, survey_track, survey);
    Name type = timeline->main_type = main_type(timeline);
    for (size_t i = 0; i < timeline->tracks.count; i++)
        lanes += is_of(timeline, i, type);
    Wide *totals = NEW(Wide, trace_name_count(scope->trace));
    Ids names = {0};
    for (Part *part = survey->parts; part < survey->parts + jobs; part++) {
        EACH (share, part->shares) {
            if (!totals[share->name] && is_of(timeline, share->track, type))
                *PUSH(names) = share->name;
            totals[share->name] += is_of(timeline, share->track, type) ? share->time : 0;
        }
    }
    add_legend(timeline, &names, totals, lanes);
    timeline->mixes = NEW(Mix, scope->trace->lanes.count);
    timeline->oddness = NEW(double, scope->trace->lanes.count);
    uint8_t *active = NEW(uint8_t, timeline->tracks.count);
    for (Part *part = survey->parts; part < survey->parts + jobs; part++) {
        /* The distance from the mean lane. A name that a lane lacks would add its mean, so every
         * mean is taken off instead, which ranks the lanes the same. */
        EACH (share, part->shares) {
            double mean = (double)totals[share->name] / (double)lanes;
            const Track *track = timeline->tracks.at[share->track];
            Tone tone = tone_of_name(scope->trace, share->name);
            if (!timeline->wanted || timeline->wanted[share->name])
                timeline->oddness[track->lane] += fabs((double)share->time - mean) - mean;
            active[share->track] |= tone != TONE_NOTHING;
            timeline->has_work |= tone == TONE_WORK &&
                                  share->name != trace_type(scope->trace, track->type)->gap &&
                                  (!timeline->wanted || timeline->wanted[share->name]);
        }
        add_mixes(timeline, part);
        free(part->shares.at);
    }
    find_blanks(timeline, active, survey->tallies);
    if (type)
        timeline->picture->title = trace_text(scope->trace, type);
    free(active);
    free(names.at);
    free(totals);
    tallies_free(survey->tallies, jobs);
    free(survey);
}

enum { LISTED = 1, DRAWN = 2 };

static inline void note_shown(Picture *picture, uint8_t *uses, Name name)
{
    if (RARELY(!uses[name]))
        *PUSH(picture->legend) = (Swatch){name, 0, short_name(picture->trace, name), TEXT("")};
    uses[name] = DRAWN;
}

/* However short a bar's time, it is drawn an eighth of a row high. */
static void add_areas(const Picture *picture, const Band *band, float *areas)
{
    float height = (float)band->height, least = 1 / (8 * height);
    for (size_t column = 0; column < picture->columns; column++) {
        const Slice *slice = &band->slices[column];
        float other = slice->edge > 0    ? 1 - slice->edge
                      : slice->share > 0 ? CLAMP(slice->share, least, 1 - least)
                                         : 0;
        areas[slice->name] += height * (1 - other);
        areas[slice->other] += height * other;
    }
}

/* A loud colour catches the eye with less. */
static void order_by_area(Picture *picture)
{
    enum { LOUDER = 3 };
    size_t count = picture->legend.count;
    float *areas = NEW(float, trace_name_count(picture->trace));
    EACH (band, picture->bands)
        if (band->slices)
            add_areas(picture, band, areas);
    Keyed *order = NEW_RAW(Keyed, count);
    Swatch *swatches = memcpy(NEW_RAW(Swatch, count), picture->legend.at, count * sizeof(Swatch));
    for (size_t i = 0; i < count; i++) {
        bool loud = tone_of_name(picture->trace, swatches[i].name) == TONE_WAITING;
        order[i] = (Keyed){-llroundf(8 * areas[swatches[i].name]) * (loud ? LOUDER : 1), i};
    }
    sort_keyed(order, count);
    for (size_t i = 0; i < count; i++)
        picture->legend.at[i] = swatches[order[i].item];
    free(swatches);
    free(order);
    free(areas);
}

void legend_complete(const Timeline *timeline)
{
    Picture *picture = timeline->picture;
    uint8_t *uses = NEW(uint8_t, trace_name_count(picture->trace));
    uses[NO_NAME] = LISTED;
    EACH (swatch, picture->legend)
        uses[swatch->name] = LISTED;
    unsigned marks = 0;
    EACH (band, picture->bands) {
        for (size_t column = 0; band->slices && column < picture->columns; column++) {
            note_shown(picture, uses, band->slices[column].name);
            note_shown(picture, uses, band->slices[column].other);
            marks |= band->marks[column];
        }
    }
    size_t kept = 0;
    EACH (swatch, picture->legend)
        if (kept < timeline->major || (swatch->name && uses[swatch->name] == DRAWN))
            picture->legend.at[kept++] = *swatch;
    picture->legend.count = kept;
    picture->marks |= marks & (MARK_EVENT | MARK_OPEN);
    if (picture->scrolls && kept)
        order_by_area(picture);
    free(uses);
}
