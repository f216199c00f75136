#include "views/summary/shares.h"

#include "analysis/devices.h"
#include "trace/main_type.h"
#include "trace/symbol.h"
#include "views/colour.h"
#include "views/figures/profile.h"

enum { IDLE_COLOUR = HAS_COLOUR | 0x8a8a8a };

/* By name. Tasks are phases too, and need not be listed twice. The caller frees the marks. */
static bool *mark_phases(const Overview *overview)
{
    bool *is_phase = NEW(bool, trace_name_count(overview->scope.trace));
    EACH (phase, overview->phases.all)
        is_phase[phase->name] = !overview->scope.request.type;
    return is_phase;
}

static void add_share(const Overview *overview, const ProfileEntry *entry, size_t extra)
{
    const Trace *trace = overview->scope.trace;
    Report *report = overview->report;
    const char *noun =
        trace_role(trace, entry->name) >= ROLE_MPI || trace_is_debug_log(trace) ? "call" : "time";
    ReportLine *line = report_add(report, LINE_SHARE,
                                  entry->name ? symbol_label(trace, entry->name).at : "(no state)",
                                  "%s", units_time(entry->self, trace->decimals).text);
    bool counts = !trace->activity.splits_calls ||
                  entry->type != trace_type(trace, trace->activity.type)->name;
    if (entry->name && !entry->outside && counts)
        line->text = text_format(&report->arena, "%s %s%s, %s", units_count(entry->count).text,
                                 noun, entry->count == 1 ? "" : "s", line->text.at);
    line->share = profile_share(entry);
    bool idle = !entry->name || useful_apparent_role(trace, entry->name) == ROLE_IDLE;
    line->colour = idle ? IDLE_COLOUR : colour_of_name(trace, entry->name);
    line->extra = entry->outside ? 0 : extra;
    line->target = overview_target(overview, "profile");
    line->target.name = entry->name;
    line->target.type = trace_text(trace, entry->type).at;
}

static void add_shares(const Overview *overview, const Profile *profile, const char *lanes)
{
    enum { MOST_SHARES = 16, MOST_TINY = 6 };
    size_t shown = 0;
    Name type = profile->at[0].type;
    bool has_phases = false, *is_phase = mark_phases(overview);
    EACH (entry, *profile)
        has_phases |= entry->type == type && is_phase[entry->name];
    EACH (entry, *profile) {
        size_t most = profile_share(entry) < TINY_SHARE ? MOST_TINY : MOST_SHARES;
        if (entry->type != type || !entry->self || (shown >= most && !entry->outside) ||
            is_phase[entry->name])
            continue;
        if (!shown)
            report_add_part(overview->report, "%s by %s%s", has_phases ? "Other time" : "Time",
                            trace_text(overview->scope.trace, type).at, lanes)
                ->lesser = overview->phases.all.count || !overview->has_efficiency;
        add_share(overview, entry, report_extra(shown++));
    }
    free(is_phase);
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
    report_add_part(report, "Counters");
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

static bool add_side(const Overview *overview, const Scope *scope, const Ids *types, bool devices)
{
    Report *report = overview->report;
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
        add_shares(overview, &profile, which.at);
    free(profile.at);
    free(lanes.at);
    return made;
}

bool shares_report(const Overview *overview)
{
    const Scope *scope = &overview->scope;
    const Trace *trace = scope->trace;
    TypeId main = main_type_for_summary(trace);
    bool counters = trace->counters_only && !scope->request.type;
    if (counters)
        add_counters(trace, overview->report);
    if (counters || main == NO_TYPE)
        return true;
    Scope chosen = *scope;
    if (!chosen.request.type)
        chosen.request.type = trace_text(trace, trace_type(trace, main)->name).at;
    Ids types = {0};
    bool made = scope_types(&chosen, KIND_STATE, &types) &&
                add_side(overview, &chosen, &types, true) &&
                add_side(overview, &chosen, &types, false);
    free(types.at);
    return made;
}
