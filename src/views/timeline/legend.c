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
    char apart[64];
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
                (Share){(uint32_t)index, *name ? *name : trace_type(scope->trace, track->type)->gap,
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

static void add_legend(const Timeline *timeline, Ids *names, const Wide *totals, size_t lanes)
{
    enum { MOST_FIGURES = 256 };
    const Trace *trace = timeline->scope->trace;
    Picture *picture = timeline->picture;
    Window window = timeline->scope->selection.window;
    SORT_UNTIL_STOPPED(*names, by_total, (&(Ranking){trace, totals}), timeline->scope->work);
    EACH (name, *names) {
        if (timeline->wanted && !timeline->wanted[*name])
            continue;
        double share = (double)totals[*name] / (double)(window.to - window.from) / (double)lanes;
        Text figure = picture->legend.count < MOST_FIGURES
                          ? picture_text(picture, units_percent(share).text)
                          : TEXT("");
        *PUSH(picture->legend) =
            (Swatch){*name, 0, *name ? short_name(trace, *name) : TEXT("no state"), figure};
    }
}

void legend_survey(Timeline *timeline)
{
    const Scope *scope = timeline->scope;
    size_t jobs = scope->work->jobs, lanes = 0;
    Survey *survey = NEW(Survey, 1);
    *survey = (Survey){timeline, tallies_new(scope->trace, jobs)};
    work_each(scope->work, timeline->tracks.count, survey_track, survey);
    Name type = main_type(timeline);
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
    timeline->oddness = NEW(double, timeline->tracks.count);
    for (Part *part = survey->parts; part < survey->parts + jobs; part++) {
        /* The distance from the mean lane. A name that a lane lacks would add its mean, so every
         * mean is taken off instead, which ranks the lanes the same. */
        EACH (share, part->shares) {
            double mean = (double)totals[share->name] / (double)lanes;
            timeline->oddness[share->track] += fabs((double)share->time - mean) - mean;
        }
        free(part->shares.at);
    }
    if (!scope->request.colour_by)
        add_legend(timeline, &names, totals, lanes);
    if (type)
        timeline->picture->title = trace_text(scope->trace, type);
    free(names.at);
    free(totals);
    tallies_free(survey->tallies, jobs);
    free(survey);
}
