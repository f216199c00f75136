#include "parsers/write/walk.h"

/* Every piece visits every slice, so pieces grow with the number of slices. */
enum { PIECE_BLOCKS = 64, STRANDS_PER_BLOCK = 4 };

typedef struct {
    const Extract *extract;
    const Walker *walker;
    const void *writer;
    ARRAY(Time) bounds;
    Piece *pieces; /* by worker */
} Walk;

static size_t find_row(const Slice *slice, Time time)
{
    return series_find_in(&slice->track->rows, time, slice->first, slice->last);
}

static inline Level level_of(const Piece *piece, const Track *track, size_t row)
{
    return (Level){row, state_depth(track, row),
                   MIN(state_end(track, row), piece->extract->window.to), state_name(track, row)};
}

static bool holds_mpi(const Piece *piece, const Level *level)
{
    return level->in_mpi || trace_role(piece->extract->trace, level->name) >= ROLE_MPI;
}

/* Fills the stack with the states that earlier pieces, or the time before the window, left open. */
static void restore_stack(Piece *piece, const Slice *slice, size_t next)
{
    const Track *track = slice->track;
    piece->stack.count = 0;
    for (size_t row = next > slice->first ? next - 1 : slice->carried; row != NO_ROW;
         row = state_parent(track, row))
        if (state_end(track, row) >= piece->from)
            *PUSH(piece->stack) = level_of(piece, track, row);
    for (size_t low = 0, high = piece->stack.count; low + 1 < high; low++, high--) {
        Level outer = piece->stack.at[high - 1];
        piece->stack.at[high - 1] = piece->stack.at[low];
        piece->stack.at[low] = outer;
    }
    for (size_t i = 1; i < piece->stack.count; i++)
        piece->stack.at[i].in_mpi = holds_mpi(piece, &piece->stack.at[i - 1]);
}

static inline Time entry_time(const Piece *piece, const Slice *slice, size_t row)
{
    return row < slice->last ? state_start(slice->track, row) : piece->extract->window.to;
}

static void enter_carried(const Walk *walk, Piece *piece, const Slice *slice, Time next)
{
    Time from = piece->extract->window.from;
    for (size_t depth = 0, count = piece->stack.count; depth < count; depth++) {
        piece->stack.count = depth + 1;
        Step step = {LAST(piece->stack), true, from, depth + 1 < count ? from : next};
        walk->walker->state(walk->writer, piece, slice, &step);
    }
}

static inline void leave(const Walk *walk, Piece *piece, const Slice *slice, Time next)
{
    Level state = piece->stack.at[--piece->stack.count];
    walk->walker->state(walk->writer, piece, slice, &(Step){state, false, state.end, next});
}

static void walk_states(const Walk *walk, Piece *piece, const Slice *slice)
{
    size_t row = find_row(slice, piece->from), end = find_row(slice, piece->to);
    Time next = entry_time(piece, slice, row);
    restore_stack(piece, slice, row);
    if (piece->from == INT64_MIN)
        enter_carried(walk, piece, slice, next);
    for (; row < end; row++) {
        Step step = {level_of(piece, slice->track, row), true, next,
                     entry_time(piece, slice, row + 1)};
        while (piece->stack.count && LAST(piece->stack).depth >= step.state.depth)
            leave(walk, piece, slice, next);
        step.state.in_mpi = piece->stack.count && holds_mpi(piece, &LAST(piece->stack));
        *PUSH(piece->stack) = step.state;
        walk->walker->state(walk->writer, piece, slice, &step);
        next = step.next;
    }
    while (piece->stack.count && LAST(piece->stack).end < piece->to)
        leave(walk, piece, slice, next);
}

static void walk_rows(const Walk *walk, Piece *piece, const Slice *slice, RowWriter *write)
{
    const Extract *extract = walk->extract;
    bool messages = slice->type->kind == KIND_MESSAGE;
    for (size_t row = find_row(slice, piece->from), end = find_row(slice, piece->to);
         write && row < end; row++) {
        Time time = series_get(&slice->track->rows, row, 0);
        if (!messages || extract_has_message(extract, slice->track, row))
            write(walk->writer, piece, slice, row,
                  messages ? time : MAX(time, extract->window.from));
    }
}

static Time time_before(Time time, Time span)
{
    return (Time)CLAMP((Wide)time - span, INT64_MIN, INT64_MAX);
}

static void walk_arrivals(const Walk *walk, Piece *piece, const Slice *slice)
{
    const Track *track = slice->track;
    size_t end = find_row(slice, time_before(piece->to, slice->shortest));
    for (size_t row = find_row(slice, time_before(piece->from, track->longest)); row < end; row++) {
        Window block = slice->arrivals[row / BLOCK_ROWS - slice->first / BLOCK_ROWS];
        if (block.to < piece->from || block.from >= piece->to) {
            row |= BLOCK_ROWS - 1;
            continue;
        }
        Time time = message_arrival(track, row);
        if (piece_has(piece, time) && extract_has_message(walk->extract, track, row))
            walk->walker->arrival(walk->writer, piece, slice, row, time);
    }
}

static void walk_slice(const Walk *walk, Piece *piece, const Slice *slice)
{
    const Walker *walker = walk->walker;
    TypeKind kind = slice->type->kind;
    if (kind == KIND_STATE)
        walk_states(walk, piece, slice);
    else
        walk_rows(walk, piece, slice,
                  kind == KIND_EVENT     ? walker->event
                  : kind == KIND_COUNTER ? walker->counter
                                         : walker->send);
    if (kind == KIND_MESSAGE && walker->arrival)
        walk_arrivals(walk, piece, slice);
}

static void make_piece(void *context, size_t index, size_t worker, Buffer *into)
{
    const Walk *walk = context;
    Piece *piece = &walk->pieces[worker];
    piece->extract = walk->extract;
    piece->from = walk->bounds.at[index];
    piece->to = walk->bounds.at[index + 1];
    piece->text.count = piece->starts.count = piece->lines.count = 0;
    if (walk->walker->before)
        walk->walker->before(walk->writer, piece);
    EACH (slice, walk->extract->slices)
        walk_slice(walk, piece, slice);
    if (walk->walker->after)
        walk->walker->after(walk->writer, piece);
    *PUSH(piece->starts) = piece->text.count;
    sort_keyed(piece->lines.at, piece->lines.count);
    EACH (line, piece->lines) {
        const size_t *start = &piece->starts.at[line->item];
        buffer_add(into, (Text){piece->text.at + start[0], start[1] - start[0]});
    }
}

static void choose_bounds(Walk *walk)
{
    const Extract *extract = walk->extract;
    ARRAY(Keyed) samples = {0};
    EACH (slice, extract->slices)
        for (size_t row = slice->first; row < slice->last && !work_stopped(extract->work);
             row += BLOCK_ROWS)
            *PUSH(samples) = (Keyed){series_get(&slice->track->rows, row, 0), 0};
    sort_keyed_until_stopped(samples.at, samples.count, extract->work);
    size_t stride = PIECE_BLOCKS + extract->slices.count / STRANDS_PER_BLOCK;
    *PUSH(walk->bounds) = INT64_MIN;
    for (size_t i = stride; i < samples.count; i += stride)
        if (samples.at[i].key > MAX(LAST(walk->bounds), extract->window.from))
            *PUSH(walk->bounds) = samples.at[i].key;
    *PUSH(walk->bounds) = INT64_MAX;
    free(samples.at);
}

void walk(const Extract *extract, const Walker *walker, const void *writer, Output *output)
{
    Walk state = {extract, walker, writer, .pieces = NEW(Piece, extract->work->jobs)};
    choose_bounds(&state);
    output_pieces(output, extract->work, state.bounds.count - 1, make_piece, &state);
    for (Piece *piece = state.pieces; piece < state.pieces + extract->work->jobs; piece++) {
        buffer_free(&piece->text);
        buffer_free(&piece->scratch);
        free(piece->starts.at);
        free(piece->lines.at);
        free(piece->stack.at);
    }
    free(state.pieces);
    free(state.bounds.at);
}
