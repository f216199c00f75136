/* The gpu view: how each device spent its time, over all its streams together. */
#include "analysis/devices.h"
#include "trace/derive.h"
#include "trace/main_type.h"
#include "views/bars.h"
#include "views/view.h"

enum { RANK, DEVICE, SPAN, COMPUTE, COMMUNICATION, OVERLAP, IDLE };

static const Column COLUMNS[] = {
    {"rank", UNIT_NUMBER, COLUMN_OPTIONAL, .role = HOLDS_RANK},
    {"device", UNIT_TEXT, COLUMN_SUBJECT},
    {"span_ns", UNIT_SPAN},
    {"compute_ns", UNIT_SPAN},
    {"communication_ns", UNIT_SPAN},
    {"overlap_ns", UNIT_SPAN},
    {"idle_ns", UNIT_SPAN},
};

static Devices selected_devices(const Scope *scope)
{
    const Trace *trace = scope->trace;
    TrackList tracks = {0};
    EACH (lane, scope->selection.lanes) {
        Track *track = trace->activity.type ? trace_track(trace, *lane, trace->activity.type)
                                            : main_type_track(trace, *lane);
        if (track)
            *PUSH(tracks) = track;
    }
    Devices devices = devices_of(trace, &tracks);
    free((void *)tracks.at);
    return devices;
}

static void add_row(const Trace *trace, Table *table, LaneId stream, const DeviceTime *time)
{
    Cell *row = table_add_row(table);
    row[RANK] = cell_rank(trace, stream);
    row[DEVICE] = cell_name(trace, trace->lanes.at[stream].device);
    row[SPAN] = cell_time(trace, time->span);
    row[COMPUTE] = cell_time(trace, time->compute);
    row[COMMUNICATION] = cell_time(trace, time->communication);
    row[OVERLAP] = cell_time(trace, time->overlap);
    row[IDLE] = cell_time(trace, time->idle);
}

static bool make_table(Scope *scope, Table *table)
{
    const Trace *trace = scope->trace;
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    if (!devices_in(trace))
        return FAIL(scope->error, ERROR_UNAVAILABLE, "the trace has no streams of GPUs");
    if (!derive_tracks(trace, &trace->activity.type, !!trace->activity.type, scope->work,
                       scope->error))
        return false;
    Devices devices = selected_devices(scope);
    DeviceTime *times = devices_measure(trace, &devices, scope->selection.window, scope->work);
    for (size_t i = 0; i < devices.count; i++)
        add_row(trace, table, devices.at[i].at[0]->lane, &times[i]);
    table_note(table,
               "A device's streams count together. The span is from its first kernel or copy "
               "to its last; communication is NCCL's kernels.");
    free(times);
    devices_free(&devices);
    return true;
}

enum { ONLY_COMPUTING, BOTH, ONLY_COMMUNICATING, COPYING, RESTING, PARTS };

typedef struct {
    Picture *picture;
    BarPart parts[PARTS];
} Stacks;

static void add_stack(void *context, const Cell *cells)
{
    const Stacks *stacks = context;
    Arena *arena = &stacks->picture->arena;
    double span = cell_as_real(cells[SPAN]), both = cell_as_real(cells[OVERLAP]),
           compute = cell_as_real(cells[COMPUTE]), idle = cell_as_real(cells[IDLE]),
           communication = cell_as_real(cells[COMMUNICATION]),
           shares[PARTS] = {compute - both, both, communication - both,
                            span - idle - compute - communication + both, idle};
    for (size_t i = 0; i < PARTS; i++)
        shares[i] /= span;
    Text device = cell_as_text(cells[DEVICE]);
    bars_add_stack(stacks->picture,
                   cells[RANK].tag ? text_format(arena, "rank %lu %.*s",
                                                 (unsigned long)cells[RANK].low, WHOLE(device))
                                   : device,
                   stacks->parts, shares, NULL, PARTS);
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    (void)scope;
    static const char *const NAMES[PARTS] = {"computing", "overlap", "communication", "copies",
                                             "idle"};
    static const size_t COLOURS[RESTING] = {0, 2, 3, 1};
    Stacks stacks = {picture};
    for (size_t i = 0; i < PARTS; i++)
        stacks.parts[i] =
            bars_add_part(picture, text_of(NAMES[i]),
                          i == RESTING ? GREY_COLOUR : colour_of_series(COLOURS[i]), TEXT(""));
    bars_each_row(table, picture, add_stack, &stacks);
    bars_lay_out(picture);
    bars_scale(picture, 1, UNIT_SHARE);
    picture->title = TEXT("Where each device's time goes");
    picture->axis_title = TEXT("Share of its span");
    return true;
}

static void open_device(const Row *row, Target *target)
{
    const Trace *trace = row->scope->trace;
    Text device = cell_as_text(row_cell(row, "device"));
    EACH (id, row->scope->selection.lanes) {
        const Lane *lane = &trace->lanes.at[*id];
        if (text_equal(trace_text(trace, lane->device), device) &&
            cell_rank(trace, *id).low == row_cell(row, "rank").low) {
            *target = (Target){.view = "timeline", .has_lane = true, .lane = *id};
            return;
        }
    }
}

const View GPU_VIEW = {
    .name = "gpu",
    .title = "GPU",
    .purpose = "how long each device computed, communicated and stood idle",
    .kind = KIND_CONTAINER,
    .layout = LAYOUT_BOTH,
    .has = devices_in,
    .table = make_table,
    .picture = make_picture,
    .open = open_device,
};
