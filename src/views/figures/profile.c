/* The profile view: count and time for each name. */
#include "views/figures/profile.h"

#include "views/bars.h"
#include "views/figures/profile_grid.h"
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
    {"min_ns", UNIT_SPAN, COLUMN_REDUNDANT | COLUMN_MINOR},
    {"mean_ns", UNIT_SPAN, COLUMN_REDUNDANT},
    {"max_ns", UNIT_SPAN, COLUMN_REDUNDANT},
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

static void add_rows(Table *table, const Profile *profile, Split split)
{
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    table_add_columns(table, KEYS, split);
    bool nested = false;
    EACH (entry, *profile) {
        if (entry->name && !work_stopped(table->work))
            add_row(table, entry, split);
        nested |= entry->name && entry->total != entry->self;
    }
    table->columns[TOTAL].flags |= nested ? 0 : COLUMN_REDUNDANT | COLUMN_MINOR;
}

static bool make_wide(Scope *scope, const Profile *profile, Split split, Table *table)
{
    Table *entries = table_new(scope->trace, scope->work);
    add_rows(entries, profile, split);
    bool made = profile_grid_make(scope, profile, entries, split, table);
    table_free(entries);
    return made;
}

static bool make_table(Scope *scope, Table *table)
{
    Split split;
    if (!read_split(scope, &split))
        return false;
    bool wide = scope->request.wide;
    if (wide && !split)
        split = scope->trace->ranks > 1 ? SPLIT_BY_RANK : SPLIT_BY_LANE;
    Ids types = {0};
    bool made = scope_types(scope, KIND_STATE, &types) && samples_add_leading(scope, &types);
    Profile profile = profile_of_types(scope, &types, split);
    if (wide)
        made = made && make_wide(scope, &profile, split, table);
    else
        add_rows(table, &profile, split);
    if (samples_are(scope->trace, &types)) {
        samples_note(scope, table, &types);
        /* Samples have none of these, and the names of functions need the room. */
        for (size_t column = SHORTEST; !wide && column <= LONGEST; column++)
            table->columns[column].flags |= COLUMN_DETAIL;
    }
    if (!wide)
        note_uncovered(table, &profile);
    free(types.at);
    free(profile.at);
    return made;
}

/* Names have a bar each. Ranks and lanes have stacked ones, which also go below a table of names.
 */
static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    bool below_table = picture->scrolls && !scope->request.picture;
    if (profile_grid_is(table)) {
        profile_grid_draw(table, picture, !picture->scrolls);
        return true;
    }
    if (table->width == COUNT(COLUMNS) && !below_table) {
        bars_of_table(table, picture);
        picture->axis_title = TEXT("Self time, as a share of the window");
        return true;
    }
    Scope own = *scope;
    own.request.wide = "";
    Table *grid = table_new(scope->trace, scope->work);
    bool made = make_table(&own, grid);
    grid->count = grid->shown;
    if (made)
        profile_grid_draw(grid, picture, true);
    table_free(grid);
    return made;
}

static bool has_several_lanes(const Table *table)
{
    return table->trace->order.count > 1;
}

/* "rank,name" keeps the long form. */
static void adapt(Request *request)
{
    const char *by = list_text(request->by);
    if (by && !request->columns && (strcmp(by, "rank") == 0 || strcmp(by, "lane") == 0))
        request->wide = "";
    else if (by)
        request->wide = NULL;
}

static void open_name(const Row *row, Target *target)
{
    const Trace *trace = row->table->trace;
    Cell rank = row_cell(row, "rank");
    if (profile_grid_is(row->table)) {
        if (!target->view && rank.tag)
            *target = (Target){
                .view = "profile", .by = "name", .rank = ranks_one((int32_t)rank.low, row->arena)};
        return;
    }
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
    .abilities = VIEW_OPENS_ON_ACTIVITY | VIEW_OPENS_ON_PHASES | VIEW_DETAILS | VIEW_BARS |
                 VIEW_SUGGESTS_TYPE,
    .lower = {.order = 5, .span = SPAN_WINDOW},
    .keys = "name rank lane rank,name",
    .groups = true,
    .has = trace_has_states,
    .pairs = has_several_lanes,
    .adapt = adapt,
    .table = make_table,
    .picture = make_picture,
    .open = open_name,
};
