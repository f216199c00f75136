#include "load/assembly.h"

#include "base/gate.h"
#include "load/spans.h"

/* Rows as series_pack takes them: each has its columns, and then the end of its bytes. */
typedef struct {
    ARRAY(int64_t) values;
    Buffer bytes;
} Rows;

/* A block that cannot be packed yet: pieces share it, or a state in it outlasts its piece. */
typedef struct {
    size_t index;
    Rows rows;
} HeldBlock;

/* What is left to do for a piece when all are done. */
typedef struct Remainder {
    struct Remainder *next;
    ARRAY(HeldBlock) blocks;
    ARRAY(NestedSpan) inherited;
    size_t depths, last_open;
    Time longest;
    uint32_t trimmed_roles;
} Remainder;

typedef struct {
    Track *track;
    TypeKind kind;
    uint32_t shape; /* of an event */
    Gate gate;      /* of what follows */
    OpenSpans open;
    Remainder *first, *last;
} Growing;

typedef struct {
    Series packer; /* has no rows, but the memory of all that were packed */
    Rows rows;
    Spans spans;
} Assembler;

typedef struct {
    Builder *builder;
    const TrackPlan *plans;
    Growing *tracks;
    Assembler *assemblers; /* by worker */
    PiecePreparer *prepare;
    void *context;
} Assembly;

/* One piece on its way into a track. */
typedef struct {
    const Assembly *assembly;
    const Growing *growing;
    Assembler *assembler;
    Remainder *remainder;
    const Piece *piece;
    size_t first_row;
} Filling;

/* A counter has one step for each instant, which lasts until the next. Its value becomes the
 * detail. */
static void make_steps(const Builder *builder, Piece *piece)
{
    size_t kept = 0;
    for (size_t i = 0; i < piece->count; i++) {
        int64_t *values = piece->items[i]->values;
        bool is_last = i + 1 == piece->count;
        Time next =
            is_last ? MIN(piece->next_key, builder->reach) : piece->items[i + 1]->values[ITEM_KEY];
        values[ITEM_DETAIL] = values[ITEM_SECOND];
        values[ITEM_SECOND] = next - values[ITEM_KEY];
        if (is_last || values[ITEM_SECOND])
            piece->items[kept++] = piece->items[i];
    }
    piece->count = kept;
}

/* An event or a step next to the window says what holds at its edge. */
static void keep_window(const Builder *builder, TypeKind kind, Piece *piece, Remainder *remainder)
{
    Window window = builder->window;
    size_t kept = 0;
    Time previous = INT64_MIN;
    for (size_t i = 0; i < piece->count; i++) {
        const int64_t *values = piece->items[i]->values;
        Time start = values[ITEM_KEY], end = start + MAX(values[ITEM_SECOND], 0);
        Time next = i + 1 < piece->count ? piece->items[i + 1]->values[ITEM_KEY] : piece->next_key;
        if (kind == KIND_STATE)
            remainder->trimmed_roles |= 1U << trace_role(builder->trace, (Name)values[ITEM_NAME]);
        if (kind == KIND_STATE || kind == KIND_MESSAGE
                ? window_overlaps(window, start, end)
                : next >= window.from && previous <= window.to)
            piece->items[kept++] = piece->items[i];
        previous = start;
    }
    piece->count = kept;
}

static inline void fill_state(const Filling *filling, size_t index, int64_t *row, bool *is_open)
{
    const Spans *spans = &filling->assembler->spans;
    const NestedSpan *state = &spans->all.at[spans->inherited + index];
    const int64_t *item = filling->piece->items[index]->values;
    Remainder *remainder = filling->remainder;
    row[STATE_SPAN] -= state->cut;
    row[STATE_NAME] = item[ITEM_NAME];
    row[STATE_DETAIL] = item[ITEM_DETAIL];
    row[STATE_FLAGS] = item[ITEM_LINK] | (state->cut ? FLAG_CUT : 0);
    row[STATE_DEPTH] = (int64_t)state->depth;
    row[STATE_UP] = (int64_t)state->up;
    row[STATE_SIZE] = (int64_t)state->size;
    row[STATE_INNER] = state->inner;
    row[STATE_EXIT] = state->cut;
    remainder->depths = MAX(remainder->depths, state->depth + 1);
    if (RARELY(state->cut))
        remainder->longest = MAX(remainder->longest, item[ITEM_SECOND]);
    if (RARELY(item[ITEM_LINK] == STATUS_OPEN))
        remainder->last_open = state->span.row;
    *is_open |= state->is_open;
}

static inline void fill_event(const Filling *filling, const Item *item, int64_t *row, Buffer *bytes)
{
    row[EVENT_SURPLUS] = row[EVENT_DETAIL] = row[EVENT_MORE] = 0;
    row[EVENT_SHAPE] = filling->growing->shape;
    varint_add_text(bytes,
                    trace_text(filling->assembly->builder->trace, (Name)item->values[ITEM_NAME]));
}

/* Takes the sizes off the item's bytes. */
static inline void fill_message(const Filling *filling, const Item *item, int64_t *row,
                                Text *extras, Buffer *bytes)
{
    memset(row + MESSAGE_ASKED_SEND, 0, (MESSAGE_COLUMNS - MESSAGE_ASKED_SEND) * sizeof *row);
    row[MESSAGE_TO] = item->values[ITEM_LINK];
    row[MESSAGE_NAME] = item->values[ITEM_NAME];
    filling->remainder->longest = MAX(filling->remainder->longest, row[MESSAGE_SPAN]);
    if (!extras->size)
        return;
    const char *at = extras->at;
    row[MESSAGE_FLAGS] = (int64_t)varint_take(&at);
    row[MESSAGE_BYTES] = unzigzag((int64_t)varint_take(&at));
    row[MESSAGE_TAG] = unzigzag((int64_t)varint_take(&at));
    for (int i = MESSAGE_ASKED_SEND; row[MESSAGE_FLAGS] & HAS_LOGICAL && i < MESSAGE_TIMES; i++)
        row[i] = unzigzag((int64_t)varint_take(&at));
    *extras = text_between(at, text_end(*extras));
    if (extras->size)
        varint_add_text(bytes, TEXT(""));
}

/* Makes the assembler's rows from some of the items. Returns whether a state among them is open. */
HOT static bool fill_rows(const Filling *filling, size_t from, size_t to)
{
    Rows *rows = &filling->assembler->rows;
    TypeKind kind = filling->growing->kind;
    size_t columns = filling->growing->track->rows.columns;
    bool is_open = false;
    rows->values.count = rows->bytes.count = 0;
    RESERVE(rows->values, BLOCK_ROWS * (columns + 1) + ROW_PADDING);
    int64_t *row = rows->values.at;
    for (size_t i = from; i < to; i++, row += columns + 1) {
        const Item *item = filling->piece->items[i];
        Text extras = item_bytes(item);
        row[RAW_TIME] = item->values[ITEM_KEY];
        row[RAW_SPAN] = item->values[ITEM_SECOND];
        if (kind == KIND_STATE)
            fill_state(filling, i, row, &is_open);
        else if (kind == KIND_EVENT)
            fill_event(filling, item, row, &rows->bytes);
        else if (kind == KIND_MESSAGE)
            fill_message(filling, item, row, &extras, &rows->bytes);
        else
            row[COUNTER_VALUE] = item->values[ITEM_DETAIL];
        buffer_add(&rows->bytes, extras);
        row[columns] = (int64_t)rows->bytes.count;
    }
    rows->values.count = (size_t)(row - rows->values.at);
    return is_open;
}

static void pack_rows(Assembler *assembler, Series *series, size_t block, const Rows *rows)
{
    assembler->packer.columns = series->columns;
    series->blocks.at[block] =
        series_pack(&assembler->packer, rows->values.at,
                    rows->values.count / (series->columns + 1U), buffer_text(&rows->bytes));
}

static void append_rows(Rows *rows, const Rows *more, size_t columns)
{
    RESERVE(rows->values, more->values.count + ROW_PADDING);
    int64_t *added = memcpy(rows->values.at + rows->values.count, more->values.at,
                            more->values.count * sizeof *added);
    for (size_t end = columns; end < more->values.count; end += columns + 1)
        added[end] += (int64_t)rows->bytes.count;
    rows->values.count += more->values.count;
    buffer_add(&rows->bytes, buffer_text(&more->bytes));
}

static void free_rows(Rows *rows)
{
    free(rows->values.at);
    buffer_free(&rows->bytes);
}

static void fill_blocks(const Filling *filling)
{
    const Piece *piece = filling->piece;
    Series *series = &filling->growing->track->rows;
    for (size_t from = 0, to; from < piece->count; from = to) {
        size_t row = filling->first_row + from;
        to = MIN(from + BLOCK_ROWS - row % BLOCK_ROWS, piece->count);
        bool is_whole = row % BLOCK_ROWS == 0 && (to - from == BLOCK_ROWS || piece->is_last);
        if (!fill_rows(filling, from, to) && is_whole) {
            pack_rows(filling->assembler, series, row / BLOCK_ROWS, &filling->assembler->rows);
            continue;
        }
        *PUSH(filling->remainder->blocks) = (HeldBlock){row / BLOCK_ROWS};
        append_rows(&LAST(filling->remainder->blocks).rows, &filling->assembler->rows,
                    series->columns);
    }
}

static void prepare_items(const Assembly *assembly, Piece *piece, Remainder *remainder)
{
    const TrackPlan *plan = &assembly->plans[piece->pile];
    TypeKind kind = assembly->tracks[piece->pile].kind;
    for (size_t i = 0; i < piece->count; i++)
        piece->items[i]->values[ITEM_KEY] += plan->shift;
    piece->next_key += piece->is_last ? 0 : plan->shift;
    assembly->prepare(assembly->context, plan, piece);
    if (kind == KIND_COUNTER)
        make_steps(assembly->builder, piece);
    if (assembly->builder->window_known)
        keep_window(assembly->builder, kind, piece, remainder);
}

static void assemble_piece(void *context, Piece *piece)
{
    const Assembly *assembly = context;
    Growing *growing = &assembly->tracks[piece->pile];
    Filling filling = {assembly, growing, &assembly->assemblers[piece->worker], NEW(Remainder, 1),
                       piece};
    Spans *spans = &filling.assembler->spans;
    bool nests = growing->kind == KIND_STATE;
    filling.remainder->last_open = NO_ROW;
    prepare_items(assembly, piece, filling.remainder);
    if (nests)
        spans_find_outlasting(spans, piece);

    gate_enter(&growing->gate, piece->number);
    filling.first_row = growing->track->rows.count;
    growing->track->rows.count += piece->count;
    *(growing->last ? &growing->last->next : &growing->first) = filling.remainder;
    growing->last = filling.remainder;
    if (nests)
        spans_hand_over(spans, piece, filling.first_row, &growing->open);
    gate_leave(&growing->gate);

    if (nests)
        spans_nest(spans, piece, filling.first_row);
    for (size_t i = 0; nests && i < spans->inherited; i++)
        if (spans->all.at[i].inner || !spans->all.at[i].is_open)
            *PUSH(filling.remainder->inherited) = spans->all.at[i];
    fill_blocks(&filling);
}

typedef ARRAY(HeldBlock) HeldBlocks;

/* Adds what a later piece has found out about a state. */
static void amend(Track *track, const HeldBlocks *held, const NestedSpan *state)
{
    const HeldBlock *block = held->at;
    for (size_t left = held->count; left > 1; left -= left / 2)
        block += block[left / 2].index <= state->span.row / BLOCK_ROWS ? left / 2 : 0;
    int64_t *row = block->rows.values.at + state->span.row % BLOCK_ROWS * (STATE_COLUMNS + 1);
    row[STATE_INNER] += state->inner;
    row[STATE_SIZE] += (int64_t)state->size;
    if (!state->cut)
        return;
    track->longest = MAX(track->longest, row[STATE_SPAN]);
    row[STATE_SPAN] -= state->cut;
    row[STATE_EXIT] = state->cut;
    row[STATE_FLAGS] |= FLAG_CUT;
}

static void take_remainder(Track *track, HeldBlocks *held, Remainder *remainder)
{
    EACH (state, remainder->inherited)
        amend(track, held, state);
    EACH (block, remainder->blocks) {
        if (!held->count || LAST(*held).index != block->index) {
            *PUSH(*held) = *block;
            continue;
        }
        append_rows(&LAST(*held).rows, &block->rows, track->rows.columns);
        free_rows(&block->rows);
    }
    track->depths = (uint32_t)MAX(track->depths, remainder->depths);
    track->longest = MAX(track->longest, remainder->longest);
    track->last_open = remainder->last_open == NO_ROW ? track->last_open : remainder->last_open;
    track->trimmed_roles |= remainder->trimmed_roles;
    free(remainder->blocks.at);
    free(remainder->inherited.at);
    free(remainder);
}

static void complete_track(void *context, size_t item, size_t worker)
{
    const Assembly *assembly = context;
    Growing *growing = &assembly->tracks[item];
    Track *track = growing->track;
    HeldBlocks held = {0};
    for (Remainder *remainder = growing->first, *next; remainder; remainder = next) {
        next = remainder->next;
        take_remainder(track, &held, remainder);
    }
    EACH (block, held) {
        pack_rows(&assembly->assemblers[worker], &track->rows, block->index, &block->rows);
        free_rows(&block->rows);
    }
    track->rows.blocks.count = (track->rows.count + BLOCK_ROWS - 1) / BLOCK_ROWS;
    track->size = track->rows.count;
    free(held.at);
    free(growing->open.at);
}

static Growing begin_track(Trace *trace, const TrackPlan *plan, const WholePile *pile)
{
    static const struct {
        int columns, timed;
    } LAYOUTS[] = {[KIND_STATE] = {STATE_COLUMNS, 2},
                   [KIND_EVENT] = {RAW_COLUMNS, 1},
                   [KIND_COUNTER] = {COUNTER_VALUE + 1, 2},
                   [KIND_MESSAGE] = {MESSAGE_COLUMNS, MESSAGE_TIMES}};
    TypeKind kind = trace->types.at[plan->type].kind;
    Track *track =
        track_new(&trace->pool, plan->lane, plan->type, LAYOUTS[kind].columns, LAYOUTS[kind].timed);
    Lane *lane = &trace->lanes.at[plan->lane];
    tracks_add(kind == KIND_MESSAGE ? &lane->sent : &lane->tracks, track);
    track->rows.blocks.room = pieces_count_items(&pile->bundles) / BLOCK_ROWS + 1;
    track->rows.blocks.at = NEW_RAW(SeriesBlock, track->rows.blocks.room);
    trace->types.at[plan->type].used = true;
    return (Growing){track, kind,
                     kind == KIND_EVENT ? trace_list(trace, &(uint32_t){2 * plan->type}, 1) : 0,
                     GATE_INITIALIZER};
}

void assembly_make_tracks(Builder *builder, WholePile *piles, const TrackPlan *plans, size_t count,
                          PiecePreparer *prepare, void *context)
{
    Trace *trace = builder->trace;
    size_t jobs = builder->work->jobs;
    Assembly assembly = {builder, plans,  NEW_RAW(Growing, count), NEW(Assembler, jobs),
                         prepare, context};
    for (size_t i = 0; i < count; i++)
        assembly.tracks[i] = begin_track(trace, &plans[i], &piles[i]);
    for (size_t worker = 0; worker < jobs; worker++)
        assembly.assemblers[worker].packer = series_new(&trace->pool, 0, 0);
    pieces_visit(builder, piles, count, assemble_piece, &assembly);
    work_all(builder->work, count, complete_track, &assembly);
    for (size_t i = 0; i < count; i++)
        if (assembly.tracks[i].track->depths > DEPTH_LIMIT + 1)
            builder_fail_on_depth(builder, plans[i].lane);
    for (size_t worker = 0; worker < jobs; worker++) {
        free_rows(&assembly.assemblers[worker].rows);
        spans_free(&assembly.assemblers[worker].spans);
    }
    pool_disown(&trace->pool);
    free(assembly.assemblers);
    free(assembly.tracks);
}
