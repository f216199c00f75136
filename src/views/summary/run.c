#include "views/summary/run.h"

#include "trace/derive.h"
#include "trace/main_type.h"
#include "views/palette.h"
#include "views/summary/figures.h"
#include "views/summary/findings.h"
#include "views/summary/shares.h"
#include "views/summary/stacks.h"
#include "views/summary/strips.h"

/* The few lanes that a finding blames have a strip of their own, however little they differ. The
 * caller frees the kinds. */
static uint8_t *blame(const Overview *overview)
{
    enum { MOST_BLAMES = 2 };
    uint8_t *kinds = NEW(uint8_t, overview->scope.trace->lanes.count), kind = 0;
    EACH (finding, overview->diagnosis.findings) {
        if (!finding->lanes.count || kind == MOST_BLAMES ||
            2 * finding->lanes.count > overview->efficiency.useful.tracks.count)
            continue;
        kind++;
        EACH (lane, finding->lanes)
            kinds[*lane] = kinds[*lane] ? kinds[*lane] : kind;
    }
    return kinds;
}

static bool measure(Overview *overview)
{
    Scope *scope = &overview->scope;
    overview->has_efficiency = efficiency_of(&overview->efficiency, scope->trace, &scope->selection,
                                             scope->work, &overview->unavailable);
    if (!overview->has_efficiency)
        return work_finished(scope->work, scope->error);
    uint8_t *kinds = blame(overview);
    overview->groups = like_lanes_of(&overview->efficiency, kinds, MOST_GROUPS);
    free(kinds);
    return phase_shares_of(&overview->phases, &overview->efficiency.useful, &scope->selection,
                           scope->work, scope->error);
}

static bool add_strips(const Overview *overview)
{
    const Scope *scope = &overview->scope;
    TypeId type = main_type_for_summary(scope->trace);
    bool has_states = type != NO_TYPE && !scope->trace->counters_only &&
                      derive_tracks(scope->trace, &type, 1, scope->work, scope->error);
    palette_settle(scope->trace, scope->work);
    if (overview->has_efficiency)
        strips_of_groups(overview);
    else if (has_states)
        strips_of_states(overview, type);
    return work_finished(scope->work, scope->error);
}

static bool add_parts(Overview *overview)
{
    /* Logging slows the calls that it logs, so their times say little. */
    bool timed = !trace_is_debug_log(overview->scope.trace);
    overview->scope.selection.window = overview->diagnosis.main;
    findings_report(overview);
    if ((timed && !measure(overview)) || !add_strips(overview) || !stacks_report(overview))
        return false;
    if (timed)
        figures_efficiency(overview);
    figures_phases(overview);
    figures_groups(overview);
    figures_iterations(overview);
    return shares_report(overview);
}

bool run_report(const Scope *scope, Report *report)
{
    Overview overview = {.whole = scope, .scope = *scope, .report = report};
    if (!trace_has_states(scope->trace))
        return shares_report(&overview);
    bool made = diagnosis_of(&overview.diagnosis, scope->trace, scope->selection.window,
                             scope->request.iteration, scope->work, scope->error) &&
                add_parts(&overview);
    findings_free(&overview.diagnosis.findings);
    efficiency_free(&overview.efficiency);
    like_lanes_free(&overview.groups);
    free(overview.phases.all.at);
    return made;
}
