/* The states view: a row for each state that overlaps the window. */
#include "views/records/states.h"

#include "trace/main_type.h"
#include "views/records/listing.h"
#include "views/records/state_counters.h"

enum { RANK, LANE, TYPE, NAME, DEPTH, START, END, DURATION, CPU, COMMUNICATOR, EXTRAS };

static const Column COLUMNS[] = {
    {"rank", UNIT_NUMBER, COLUMN_OPTIONAL, .role = HOLDS_RANK},
    {"lane", UNIT_TEXT, .role = HOLDS_LANE},
    {"type", UNIT_TEXT, .role = HOLDS_TYPE},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_COLOURED},
    {"depth", UNIT_NUMBER, .role = HOLDS_DEPTH},
    {"start_ns", UNIT_INSTANT, .role = HOLDS_START},
    {"end_ns", UNIT_INSTANT, .role = HOLDS_END},
    {"duration_ns", UNIT_SPAN, COLUMN_SUMMED, .role = HOLDS_DURATION},
    {"cpu", UNIT_NUMBER, COLUMN_DETAIL},
    {"communicator", UNIT_NUMBER, COLUMN_DETAIL},
};

static inline void fill_times(const Fetch *fetch, const Track *track, size_t row, Cell *cells)
{
    const Trace *trace = fetch->table->trace;
    int64_t flags = track->rows.columns > FLAT_COLUMNS ? state_flags(track, row) : 0;
    Time span = flags & FLAG_CUT ? state_recorded_span(track, row)
                                 : series_get(&track->rows, row, STATE_SPAN);
    bool timed = (flags & FLAG_STATUS) != STATUS_UNCLOSED;
    cells[DURATION] = timed ? cell_time(trace, span) : NO_CELL;
    if (WANTS(fetch, START) || WANTS(fetch, END)) {
        Time start = state_start(track, row);
        cells[START] = cell_time(trace, start);
        cells[END] = timed ? cell_time(trace, start + span) : NO_CELL;
    }
}

HOT static void fetch_states(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                             Cell *cells)
{
    const Trace *trace = fetch->table->trace;
    const Track *track = partition->track;
    const Type *type = trace_type(trace, track->type);
    state_counters_fill(fetch, track, item, count, cells);
    bool extras = trace->extra_fields[KIND_STATE].count && listing_wants_from(fetch, EXTRAS);
    for (size_t row = item; row < item + count; row++, cells += fetch->table->width) {
        if (fetch->wanted & (column_bit(NAME) - 1)) {
            cells[RANK] = cell_rank(trace, track->lane);
            cells[LANE] = cell_lane(trace, track->lane);
            cells[TYPE] = cell_name(trace, type->name);
        }
        if (WANTS(fetch, NAME))
            cells[NAME] = cell_name(trace, state_name(track, row));
        if (WANTS(fetch, DEPTH))
            cells[DEPTH] = cell_number(state_depth(track, row));
        if (WANTS(fetch, START) || WANTS(fetch, END) || WANTS(fetch, DURATION))
            fill_times(fetch, track, row, cells);
        if (WANTS(fetch, CPU) || WANTS(fetch, COMMUNICATOR)) {
            int64_t detail = series_get(&track->rows, row, STATE_DETAIL);
            cells[CPU] =
                type->detail == DETAIL_CPU && detail ? cell_number((uint64_t)detail) : NO_CELL;
            cells[COMMUNICATOR] =
                cell_known(collective_communicator(state_collective(type, track, row)));
        }
        if (extras)
            listing_fill_extras(fetch, KIND_STATE, EXTRAS, series_bytes(&track->rows, row), cells);
    }
}

static const RowKind STATES = {.fetch = fetch_states,
                               .time = listing_time,
                               .find = listing_find,
                               .free = state_counters_free,
                               .prepare = state_counters_prepare};

bool states_of_tracks(Scope *scope, const TrackList *tracks, Table *table)
{
    EACH (track, *tracks)
        listing_add_rows(table, *track, overlap_of_recorded(*track, scope->selection.window));
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    listing_add_extras(table, KIND_STATE);
    bool known = state_counters_add(scope, table);
    table->kind = &STATES;
    table->merged = true;
    return known;
}

static bool make_table(Scope *scope, Table *table)
{
    Ids types = {0};
    bool known = scope_types(scope, KIND_STATE, &types);
    TrackList tracks = scope_tracks(scope, &types);
    known = states_of_tracks(scope, &tracks, table) && known;
    free((void *)tracks.at);
    free(types.at);
    return known;
}

static void open_state(const Row *row, Target *target)
{
    const Trace *trace = row->table->trace;
    const Track *track = row->table->partitions.at[row_partition(row->id)].track;
    if (track != main_type_track(trace, track->lane))
        target->type = trace_text(trace, trace_type(trace, track->type)->name).at;
}

const View STATES_VIEW = {
    .name = "states",
    .title = "States",
    .purpose = "every state, by its start",
    .kind = KIND_STATE,
    .abilities = VIEW_OPENS_ON_ACTIVITY | VIEW_DETAILS | VIEW_LISTS_RECORDS | VIEW_SUGGESTS_TYPE,
    .keys = "- name rank,name lane",
    .has = trace_has_states,
    .table = make_table,
    .open = open_state,
};
