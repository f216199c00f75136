#include "ui/tui/iteration.h"

#include "ui/tui/job.h"
#include "ui/tui/state.h"

/* Iterations by their numbers, from 1. */
typedef struct {
    size_t first, count;
} Turns;

static void find_iterations(Browser *browser, void *scope)
{
    (void)browser;
    (void)scope_iterations(scope);
}

/* Says why if there are none. */
static const Iterations *iterations_or_reason(Browser *browser)
{
    Error error = {0};
    Scope scope = session_scope(browser->session, &browser->state.shared, &error);
    if (scope_lacks_time(scope.trace))
        browser_complain(browser, "Iterations are found from the whole run, and only a part of its "
                                  "time was kept.");
    else if (!job_run(browser, JOB_SHOWN, "Finding the iterations", find_iterations, &scope))
        browser_say(browser, "Stopped.");
    else if (error.kind)
        browser_complain(browser, error.message);
    else
        return iterations_known(scope.trace, scope.request.iteration);
    return NULL;
}

static Turns turns_of(const Period *time, const Iterations *iterations)
{
    return (Turns){time->first, (time->last ? time->last : iterations->count) + 1 - time->first};
}

/* The cursor keeps its place in an iteration. */
static void show(Browser *browser, const Iterations *iterations, Turns turns)
{
    const Time *edges = iterations->edges;
    size_t last = turns.first + turns.count - 1;
    Time *time = &browser->state.cursor.time;
    size_t was = CLAMP(iterations_begun(iterations, *time), 1, iterations->count),
           now = CLAMP(was, turns.first, last);
    *time = edges[now - 1] + CLAMP(*time - edges[was - 1], 0, edges[now] - edges[now - 1] - 1);
    state_remember(browser);
    const char *typed = turns.count > 1
                            ? browser_intern(browser, "iteration:%zu-%zu", turns.first, last)
                            : browser_intern(browser, "iteration:%zu", last);
    (void)!period_parse(&browser->state.shared.time, typed, &(Error){0});
}

void iteration_step(Browser *browser, int direction)
{
    const Iterations *iterations = iterations_or_reason(browser);
    const Period *time = &browser->state.shared.time;
    if (!iterations)
        return;
    if (time->kind != PERIOD_ITERATIONS) {
        size_t under = iterations_begun(iterations, browser->state.cursor.time);
        show(browser, iterations, (Turns){CLAMP(under, 1, iterations->count), 1});
        browser_say(browser, "( and ) step through the %s iterations, and - shows two at a time.",
                    units_count(iterations->count).text);
        return;
    }
    Turns turns = turns_of(time, iterations);
    turns.first += (size_t)direction;
    if (turns.first && turns.first + turns.count - 1 <= iterations->count)
        show(browser, iterations, turns);
    else
        browser_say(browser, "That was the %s iteration.", direction > 0 ? "last" : "first");
}

bool iteration_zoom(Browser *browser, int direction)
{
    const Request *shared = &browser->state.shared;
    const Iterations *iterations = iterations_known(browser->session->trace, shared->iteration);
    if (shared->time.kind != PERIOD_ITERATIONS || !iterations)
        return false;
    Turns turns = turns_of(&shared->time, iterations);
    size_t count = direction > 0 ? turns.count / 2 : MIN(2 * turns.count, iterations->count);
    if (!count || count == turns.count || turns.first + turns.count - 1 > iterations->count)
        return false;
    size_t under = CLAMP(iterations_begun(iterations, browser->state.cursor.time), turns.first,
                         turns.first + turns.count - 1),
           before = (under - turns.first) * count / turns.count;
    size_t first = MIN(under - MIN(before, under - 1), iterations->count + 1 - count);
    show(browser, iterations, (Turns){first, count});
    return true;
}
