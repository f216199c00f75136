/* The profile view: count and time for each name. */
#include "views/figures/profile.h"

#include "views/stack/samples.h"

enum { TYPE, NAME, OCCURRENCES, TOTAL, SELF, SHARE, SHORTEST, MEAN, LONGEST };

static const Column KEYS[] = {
    {"rank", UNIT_NUMBER, COLUMN_OPTIONAL | COLUMN_LEADING, .role = HOLDS_RANK},
    {"lane", UNIT_TEXT, COLUMN_LEADING, .role = HOLDS_LANE}};

static const Column COLUMNS[] = {
    {"type", UNIT_TEXT, .role = HOLDS_TYPE},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_COLOURED},
    {"count", UNIT_COUNT, 0},
    {"total_ns", UNIT_SPAN, 0},
    {"self_ns", UNIT_SPAN, 0},
    {"share", UNIT_SHARE, COLUMN_BAR},
    {"min_ns", UNIT_SPAN, 0},
    {"mean_ns", UNIT_SPAN, 0},
    {"max_ns", UNIT_SPAN, 0},
};

static Profile profile_of_types(Scope *scope, const Ids *types, Split split)
{
    TrackList tracks = scope_tracks(scope, types);
    Profile profile =
        profile_of(scope->trace, &tracks, scope->selection.window, split, scope->work);
    free((void *)tracks.at);
    return profile;
}

bool scope_profile(Scope *scope, Split split, Profile *profile)
{
    Ids types = {0};
    bool known = scope_types(scope, KIND_STATE, &types);
    *profile = profile_of_types(scope, &types, split);
    free(types.at);
    return known;
}

static void add_row(Table *table, const ProfileEntry *entry, Split split)
{
    const Trace *trace = table->trace;
    Cell *row = table_add_row(table);
    row[TYPE] = cell_name(trace, entry->type);
    row[NAME] = cell_name(trace, entry->name);
    row[OCCURRENCES] = cell_number(entry->count);
    row[TOTAL] = cell_time(trace, entry->total);
    row[SELF] = cell_time(trace, entry->self);
    row[SHARE] = cell_real(profile_share(entry));
    if (entry->timed && !entry->sampled) {
        row[SHORTEST] = cell_time(trace, entry->shortest);
        row[MEAN] = cell_time(trace, (entry->sum + entry->timed / 2) / entry->timed);
        row[LONGEST] = cell_time(trace, entry->longest);
    }
    if (split >= SPLIT_BY_RANK)
        row[COUNT(COLUMNS)] = cell_rank(trace, entry->lane);
    if (split == SPLIT_BY_LANE)
        row[COUNT(COLUMNS) + 1] = cell_lane(trace, entry->lane);
}

static void note_uncovered(Table *table, const Profile *profile)
{
    const Trace *trace = table->trace;
    for (size_t first = 0, next; first < profile->count; first = next) {
        Wide uncovered = 0, available = 0;
        for (next = first;
             next < profile->count && profile->at[next].type == profile->at[first].type; next++) {
            const ProfileEntry *entry = &profile->at[next];
            uncovered += entry->name || entry->sampled ? 0 : entry->self;
            available += next == first || entry->group != entry[-1].group ? entry->available : 0;
        }
        if (uncovered)
            table_note(table, "%s: no state covers %s, which is %s of its lanes' time.",
                       trace_text(trace, profile->at[first].type).at,
                       units_time(uncovered, trace->decimals).text,
                       units_percent((double)uncovered / (double)available).text);
    }
}

static bool read_split(const Scope *scope, Split *split)
{
    *split = SPLIT_NONE;
    for (size_t i = 0; i < list_count(scope->request.by); i++) {
        Text word = scope->request.by->at[i];
        if (text_is(word, "lane") || text_is(word, "rank"))
            *split = MAX(*split, text_is(word, "lane") ? SPLIT_BY_LANE : SPLIT_BY_RANK);
        else if (!text_is(word, "name") && !text_is(word, "type"))
            return FAIL(scope->error, ERROR_USAGE,
                        "a profile goes by name, rank or lane, not by '%.*s'", SHOWN(word));
    }
    return scope_allows_ranks(scope, *split == SPLIT_BY_RANK);
}

static bool make_table(Scope *scope, Table *table)
{
    Split split;
    if (!read_split(scope, &split))
        return false;
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    table_add_columns(table, KEYS, split);
    Ids types = {0};
    bool made = scope_types(scope, KIND_STATE, &types) && samples_add_leading(scope, &types);
    Profile profile = profile_of_types(scope, &types, split);
    EACH (entry, profile)
        if (entry->name && !work_stopped(scope->work))
            add_row(table, entry, split);
    if (samples_are(scope->trace, &types)) {
        samples_note(scope, table, &types);
        /* Samples have none of these, and the names of functions need the room. */
        for (size_t column = SHORTEST; column <= LONGEST; column++)
            table->columns[column].flags |= COLUMN_DETAIL;
    }
    note_uncovered(table, &profile);
    free(types.at);
    free(profile.at);
    return made;
}

static void open_name(const Row *row, Target *target)
{
    const Trace *trace = row->table->trace;
    const char *type = trace_text(trace, cell_as_name(row_cell(row, "type"))).at;
    *target = (Target){.view = "states",
                       .type = type,
                       .where = row_condition(row, "name,rank,lane"),
                       .sort = "-duration"};
}

const View PROFILE_VIEW = {
    .name = "profile",
    .title = "Profile",
    .purpose = "count and time for each name",
    .kind = KIND_STATE,
    .abilities = VIEW_OPENS_ON_ACTIVITY | VIEW_DETAILS | VIEW_BARS | VIEW_SUGGESTS_TYPE,
    .lower = {.order = 5, .span = SPAN_WINDOW},
    .keys = "name rank lane",
    .groups = true,
    .has = trace_has_states,
    .table = make_table,
    .open = open_name,
};
