#include "views/summary/shares.h"

#include "analysis/devices.h"
#include "trace/main_type.h"
#include "trace/symbol.h"
#include "views/figures/profile.h"

static void add_shares(const Trace *trace, const Profile *profile, const char *lanes,
                       Report *report)
{
    enum { MOST_SHARES = 6 };
    size_t shown = 0;
    Name type = profile->at[0].type;
    bool counts =
        !trace->activity.splits_calls || type != trace_type(trace, trace->activity.type)->name;
    EACH (entry, *profile) {
        if (entry->type != type || !entry->self || (shown++ >= MOST_SHARES && !entry->outside))
            continue;
        if (shown == 1)
            report_add(report, LINE_HEADING, "", "Time by %s%s", trace_text(trace, type).at, lanes);
        ReportLine *line = report_add(
            report, LINE_SHARE, entry->name ? symbol_label(trace, entry->name).at : "(no state)",
            "%s%s%s", units_time(entry->self, trace->decimals).text, counts ? " in " : "",
            counts ? units_count(entry->count).text : "");
        line->share = profile_share(entry);
        line->name = entry->name;
        line->target = (Target){.view = "profile", .type = trace_text(trace, type).at};
    }
}

static void add_counters(const Trace *trace, Report *report)
{
    enum { MOST_NAMED = 6 };
    Buffer names = {0};
    size_t count = 0;
    EACH (type, trace->types)
        if (type->kind == KIND_COUNTER && type->used && count++ < MOST_NAMED)
            buffer_format(&names, "%s%.*s", names.count ? ", " : "",
                          SHOWN(trace_text(trace, type->name)));
    report_add(report, LINE_HEADING, "", "Counters");
    report_add(report, LINE_FACT, "", "The trace has only %zu counter%s: %s%s.", count,
               count == 1 ? "" : "s", buffer_terminated(&names),
               count > MOST_NAMED ? " and more" : "")
        ->target.view = "counters";
    buffer_free(&names);
}

static bool has_states(const Trace *trace, LaneId lane, const Ids *types)
{
    EACH (type, *types) {
        const Track *track = trace_track(trace, lane, *type);
        if (track && (track->rows.count || track->trimmed_roles))
            return true;
    }
    return false;
}

/* A lane without such states would count as in their gaps throughout, as a thread that makes no
 * calls is outside MPI. The caller frees the list. */
static Ids lanes_to_count(const Scope *scope, const Ids *types, bool devices, size_t *all)
{
    const Trace *trace = scope->trace;
    Ids lanes = {0};
    EACH (id, scope->selection.lanes) {
        const Lane *lane = &trace->lanes.at[*id];
        if (!lane->device == devices)
            continue;
        EACH (type, *types)
            *all += trace_track(trace, *id, *type) != NULL;
        if (lane->duty == DUTY_WORKER ||
            (lane->duty != DUTY_HELPER && has_states(trace, *id, types)))
            *PUSH(lanes) = *id;
    }
    return lanes;
}

static bool add_side(const Scope *scope, const Ids *types, bool devices, Report *report)
{
    Scope chosen = *scope;
    size_t all = 0;
    Ids lanes = chosen.selection.lanes = lanes_to_count(scope, types, devices, &all);
    const char *plural = lanes.count == 1 ? "" : "s";
    Text which = devices ? text_format(&report->arena, ", on %s stream%s of GPUs",
                                       units_count(lanes.count).text, plural)
                 : devices_in(scope->trace) ? TEXT(", on the hosts")
                 : lanes.count < all        ? text_format(&report->arena, ", on %s lane%s",
                                                          units_count(lanes.count).text, plural)
                                            : TEXT("");
    Profile profile = {0};
    bool made = !lanes.count || scope_profile(&chosen, SPLIT_NONE, &profile);
    if (profile.count)
        add_shares(scope->trace, &profile, which.at, report);
    free(profile.at);
    free(lanes.at);
    return made;
}

bool shares_report(const Scope *scope, Report *report)
{
    const Trace *trace = scope->trace;
    TypeId main = main_type_for_summary(trace);
    bool counters = trace->counters_only && !scope->request.type;
    if (counters)
        add_counters(trace, report);
    if (counters || main == NO_TYPE)
        return true;
    Scope chosen = *scope;
    if (!chosen.request.type)
        chosen.request.type = trace_text(trace, trace_type(trace, main)->name).at;
    Ids types = {0};
    bool made = scope_types(&chosen, KIND_STATE, &types) &&
                add_side(&chosen, &types, true, report) && add_side(&chosen, &types, false, report);
    free(types.at);
    return made;
}
