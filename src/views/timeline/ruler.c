#include "views/timeline/ruler.h"

const Iterations *ruler_find_iterations(const Timeline *timeline)
{
    const Scope *scope = timeline->scope;
    const char *marker = scope->request.iteration;
    /* A part of the run that was kept would have its own count of them. */
    if (scope_lacks_time(scope->trace) ||
        !timeline_affords(timeline, iterations_known(scope->trace, marker)))
        return NULL;
    Error error = {0};
    const Iterations *iterations = iterations_of(scope->trace, marker, scope->work, &error);
    if (error.kind == ERROR_USAGE)
        timeline_add_note(timeline, picture_text(timeline->picture, error.message));
    timeline->picture->iteration_rows = iterations && iterations->count;
    return timeline->picture->iteration_rows ? iterations : NULL;
}

void ruler_mark_iterations(const Timeline *timeline, const Iterations *iterations)
{
    enum { SVG_CELLS = 110 };
    Picture *picture = timeline->picture;
    Window window = timeline->scope->selection.window;
    size_t first = iterations_begun(iterations, window.from - 1),
           end = iterations_begun(iterations, window.to - 1);
    if (first && first <= iterations->count && iterations->edges[first] > window.from)
        picture->iteration_under_way = text_format(&picture->arena, "%zu", first);
    if (first >= end)
        return;
    double length = (double)MAX(window.to - window.from, 1),
           cells = picture->vector ? SVG_CELLS : (double)picture_cells(picture),
           spread =
               (double)(iterations->edges[end - 1] - iterations->edges[first]) / length * cells,
           needed = (double)((strlen(units_count(end).text) + 2) * (end - 1 - first));
    size_t step =
        spread < needed ? (size_t)units_round_step((Time)(needed / MAX(spread, 1)) + 1) : 1;
    for (size_t i = (first / step + 1) * step - 1; i < end; i += step) {
        Text label = i < iterations->count ? text_format(&picture->arena, "%zu", i + 1) : TEXT("");
        *PUSH(picture->iterations) =
            (Tick){(double)(iterations->edges[i] - window.from) / length, label};
    }
}
