#include "analysis/operands.h"

/* Paje may have several variables of one name, each for another type of container. */
static const Track *track_of(const Trace *trace, LaneId lane, TypeId type)
{
    const Track *own = trace_track(trace, lane, type);
    if (own)
        return own;
    EACH (entry, *trace_lane_tracks(trace, lane)) {
        const Type *other = trace_type(trace, entry->type);
        if (other->kind == KIND_COUNTER && !other->on_request &&
            other->name == trace_type(trace, type)->name)
            return entry->track;
    }
    return NULL;
}

Operands operands_of(const Trace *trace, LaneId lane, const Ids *counters, Time from)
{
    Operands operands = {NEW(Operand, counters->count), counters->count};
    for (size_t i = 0; i < counters->count; i++) {
        const Track *track = track_of(trace, lane, counters->at[i]);
        if (track)
            operands.at[i] = (Operand){trace_type(trace, track->type), track, 0};
    }
    operands_seek(&operands, from);
    return operands;
}

void operands_seek(Operands *operands, Time from)
{
    operands->begun = operands->alike = false;
    EACH (operand, *operands) {
        if (!operand->track)
            continue;
        TrackPoint point = track_point(operand->track, from, operand->row);
        operand->row = MIN(point.top, point.row);
    }
}

/* Of the steps that end first, those with no length wait for the others' next ones. */
static void pass_first_to_end(Operands *operands)
{
    bool any_long = false;
    EACH (operand, *operands)
        any_long |= state_end(operand->track, operand->row) == operands->to &&
                    state_start(operand->track, operand->row) < operands->to;
    EACH (operand, *operands)
        operand->row += state_end(operand->track, operand->row) == operands->to &&
                        (!any_long || state_start(operand->track, operand->row) < operands->to);
}

bool operands_next(Operands *operands, Work *work)
{
    while (!work_stopped(work)) {
        if (operands->alike)
            EACH (operand, *operands)
                operand->row++;
        else if (operands->begun)
            pass_first_to_end(operands);
        Time start = INT64_MIN, end = INT64_MAX;
        operands->begun = operands->alike = true;
        EACH (operand, *operands) {
            if (!operand->track || operand->row == operand->track->rows.count)
                return false;
            Time from = state_start(operand->track, operand->row),
                 to = from + series_get(&operand->track->rows, operand->row, COUNTER_SPAN);
            operands->alike &= operand == operands->at || (from == start && to == end);
            start = MAX(start, from);
            end = MIN(end, to);
        }
        operands->from = start;
        operands->to = end;
        if (operands->alike || start < end)
            return true;
    }
    return false;
}

static bool unpack_times(const Operand *operand, OperandBlock *block)
{
    const Series *rows = &operand->track->rows;
    if (operand->row % BLOCK_ROWS || operand->row + BLOCK_ROWS > rows->count)
        return false;
    series_unpack(rows, operand->row / BLOCK_ROWS, COUNTER_START, block->starts);
    series_unpack(rows, operand->row / BLOCK_ROWS, COUNTER_SPAN, block->spans);
    return true;
}

bool operands_take_block(Operands *operands, OperandBlock *block)
{
    if (!operands->alike || !operands->count || !unpack_times(operands->at, block))
        return false;
    OperandBlock other;
    for (size_t i = 1; i < operands->count; i++)
        if (!unpack_times(&operands->at[i], &other) || memcmp(&other, block, sizeof other) != 0)
            return false;
    EACH (operand, *operands)
        operand->row += BLOCK_ROWS - 1;
    return true;
}
