#include "parsers/cut_note.h"

#include "load/coverage.h"
#include "trace/innermost.h"

#define PREFIX "# ranklet cut: "
#define WINDOW "window "

static const struct {
    const char *text;
    size_t flag; /* in Coverage */
} FLAGS[] = {
    {"earlier time is left out", offsetof(Coverage, cut_before)},
    {"later time is left out", offsetof(Coverage, cut_after)},
    {"some lanes are left out", offsetof(Coverage, some_lanes)},
    {"their files were missing", offsetof(Coverage, lost_lanes)},
    {"only some files were cut", offsetof(Coverage, short_files)},
    {"all types but one are left out", offsetof(Coverage, one_type)},
    {"what tells the useful time is left out", offsetof(Coverage, lacks_useful)},
    {"no record reaches the end", offsetof(Coverage, ends_quietly)},
    {"any lane may lack records, since the input was incomplete", offsetof(Coverage, ragged)},
};

/* Efficiency is over the lanes that work anywhere in the run, so a cut has to name those that do
 * not show it. Lanes go by their order in the file. */
static const struct {
    const char *text;
    Role role, last_role;
} LISTS[] = {
    {"lanes that are left out: ", ROLE_NONE, ROLE_NONE},
    {"lanes that compute only outside the window: ", ROLE_COMPUTE, ROLE_COMPUTE},
    {"lanes that call MPI only outside the window: ", ROLE_MPI, ROLE_TO_ROOT},
};

static bool *flag_of(Coverage *coverage, size_t index)
{
    return (bool *)((char *)coverage + FLAGS[index].flag);
}

static void read_window(CutNotes *cut, Text text)
{
    Decimal from, to;
    if (!number_take_decimal(&text, &from) || !text_take(&text, " ") ||
        !number_take_decimal(&text, &to))
        return;
    if (!cut->has_window || decimal_real(from) < decimal_real(cut->from))
        cut->from = from;
    if (!cut->has_window || decimal_real(to) > decimal_real(cut->to))
        cut->to = to;
    cut->has_window = true;
}

static void read_list(CutNotes *cut, Text text, Role role)
{
    for (uint64_t first, last; number_take_unsigned(&text, &first); text_take(&text, ",")) {
        if (!text_take(&text, "-") || !number_take_unsigned(&text, &last))
            last = first;
        /* Ranges rise, so that no file can make us go over its lanes again and again. */
        const LaneNote *previous = cut->lanes.count ? &LAST(cut->lanes) : NULL;
        if (first <= last && last < LANE_LIMIT &&
            (!previous || role > previous->role ||
             (role == previous->role && first > previous->last)))
            *PUSH(cut->lanes) = (LaneNote){(LaneId)first, (LaneId)last, role};
    }
}

bool cut_note_read(Builder *builder, Text comment)
{
    if (!text_take(&comment, PREFIX))
        return false;
    if (text_take(&comment, WINDOW))
        read_window(&builder->cut, comment);
    for (size_t i = 0; i < COUNT(FLAGS); i++)
        *flag_of(&builder->trace->coverage, i) |= text_is(comment, FLAGS[i].text);
    for (size_t i = 0; i < COUNT(LISTS); i++)
        if (text_take(&comment, LISTS[i].text))
            read_list(&builder->cut, comment, LISTS[i].role);
    return true;
}

static bool has_role(const Trace *trace, const Track *track, size_t first, size_t last, size_t list)
{
    for (size_t row = first; row < last; row++) {
        Role role = trace_type(trace, track->type)->inside_mpi
                        ? ROLE_MPI
                        : trace_role(trace, state_name(track, row));
        if (role >= LISTS[list].role && role <= LISTS[list].last_role)
            return true;
    }
    return false;
}

/* Paraver keeps only the innermost states, so one around them does not count. */
static bool computes_inside(const Extract *extract, const Track *track)
{
    InnermostWalk walk = innermost_walk(track, extract->window.from, extract->window.to, 0);
    while (innermost_next(&walk))
        if (trace_role(extract->trace, innermost_name(&walk)) == ROLE_COMPUTE)
            return true;
    return false;
}

static bool has_role_inside(const Extract *extract, const Track *track, size_t list)
{
    const Trace *trace = extract->trace;
    Window window = extract->window;
    if (LISTS[list].role == ROLE_COMPUTE && track->depths > 1)
        return computes_inside(extract, track);
    for (size_t row = track_at(track, window.from); row != NO_ROW; row = state_parent(track, row))
        if (has_role(trace, track, row, row + 1, list))
            return true;
    return has_role(trace, track, series_find(&track->rows, window.from),
                    series_find(&track->rows, window_limit(window)), list);
}

/* `marked` is the track on which an earlier cut has noted it. */
static bool has_role_only_outside(const Extract *extract, const Track *marked, size_t list)
{
    const Trace *trace = extract->trace;
    TypeId derived = LISTS[list].role == ROLE_MPI ? trace_type_from(trace, ORIGIN_MPI_EVENTS)
                     : trace->activity.type       ? trace->activity.type
                                                  : NO_TYPE;
    const Track *track = derived == NO_TYPE ? NULL : trace_track(trace, marked->lane, derived);
    track = track ? track : marked;
    return !has_role_inside(extract, track, list) &&
           ((marked->trimmed_roles | track->trimmed_roles) &
                ((2U << LISTS[list].last_role) - (1U << LISTS[list].role)) ||
            has_role(trace, track, 0, track->rows.count, list));
}

/* Lines are kept short, since other readers have limits. */
static void write_ranges(const char *title, const uint8_t *members, size_t count, Buffer *out)
{
    enum { RANGES_IN_LINE = 8 };
    size_t written = 0;
    for (size_t first = 0, last; first < count; first = last + 1) {
        for (last = first; members[first] && last + 1 < count && members[last + 1];)
            last++;
        if (!members[first])
            continue;
        if (written++ % RANGES_IN_LINE)
            out->at[out->count - 1] = ',';
        else
            buffer_format(out, PREFIX "%s", title);
        buffer_format(out, last > first ? "%zu-%zu\n" : "%zu\n", first, last);
    }
}

static void write_list(const Extract *extract, const CutSpelling *spelling, size_t list,
                       Buffer *out)
{
    const Trace *trace = extract->trace;
    bool left_out = LISTS[list].role == ROLE_NONE;
    TypeId *work_types = coverage_work_types(trace);
    uint8_t *members = memset(NEW(uint8_t, spelling->lanes), left_out, spelling->lanes);
    EACH (id, extract->selection->lanes) {
        TypeId type = work_types[(TypeId)(trace->lanes.at[*id].type + 1)];
        const Track *track = type == NO_TYPE ? NULL : trace_track(trace, *id, type);
        if (!track && type != NO_TYPE && trace->activity.type)
            track = trace_track(trace, *id, trace->activity.type);
        if (spelling->read_as[*id] < spelling->lanes)
            members[spelling->read_as[*id]] = !left_out && track && extract->wanted[type] &&
                                              has_role_only_outside(extract, track, list);
    }
    write_ranges(LISTS[list].text, members, spelling->lanes, out);
    free(members);
    free(work_types);
}

void cut_note_write(const Extract *extract, const CutSpelling *spelling, Buffer *out)
{
    Coverage coverage = extract_coverage(extract);
    coverage.ends_quietly |= spelling->ends_quietly;
    if (!coverage_is_part(&coverage) && !spelling->starts_late && !coverage.ends_quietly)
        return;
    buffer_format(out, PREFIX WINDOW "%.*s %.*s\n", WHOLE(spelling->from), WHOLE(spelling->to));
    for (size_t i = 0; i < COUNT(FLAGS); i++)
        if (*flag_of(&coverage, i))
            buffer_format(out, PREFIX "%s\n", FLAGS[i].text);
    for (size_t i = 0; i < COUNT(LISTS); i++)
        if (LISTS[i].role == ROLE_NONE ? coverage.some_lanes
                                       : coverage.cut_before || coverage.cut_after)
            write_list(extract, spelling, i, out);
}
