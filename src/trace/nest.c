#include "trace/nest.h"

/* Keys of frames deeper than this are counted, so that a stray exit never walks a deep stack. */
enum { SHALLOW = 32 };

struct NestBlock {
    size_t index, count, open;
    int64_t rows[BLOCK_ROWS][STATE_COLUMNS + 1];
    struct {
        size_t at, size;
    } extras[BLOCK_ROWS];
    Buffer bytes;
};

void nest_begin(Nest *nest, Track *track)
{
    track->rows = series_new(track->rows.pool, STATE_COLUMNS, 2);
    nest->track = track;
}

static void pack_block(Nest *nest, NestBlock *block)
{
    nest->scratch.count = 0;
    for (size_t slot = 0; block->bytes.count && slot < block->count; slot++) {
        buffer_add(&nest->scratch,
                   (Text){block->bytes.at + block->extras[slot].at, block->extras[slot].size});
        block->rows[slot][STATE_COLUMNS] = (int64_t)nest->scratch.count;
    }
    series_put_block(&nest->track->rows, block->index, (const int64_t *)block->rows, block->count,
                     buffer_text(&nest->scratch));
    *PUSH(nest->spare) = block;
}

static void start_block(Nest *nest)
{
    if (nest->filling && nest->filling->open)
        *PUSH(nest->waiting) = nest->filling;
    else if (nest->filling)
        pack_block(nest, nest->filling);
    NestBlock *block = nest->spare.count ? nest->spare.at[--nest->spare.count] : NEW(NestBlock, 1);
    block->index = nest->track->rows.count / BLOCK_ROWS;
    block->count = block->open = block->bytes.count = 0;
    nest->filling = block;
}

static void add_extras(NestBlock *block, size_t slot, Text more)
{
    size_t at = block->extras[slot].at, size = block->extras[slot].size;
    char *room = buffer_room(&block->bytes, size + more.size);
    memcpy(room, block->bytes.at + at, size);
    memcpy(room + size, more.at, more.size);
    block->extras[slot].at = block->bytes.count;
    block->extras[slot].size += more.size;
    block->bytes.count += size + more.size;
}

void nest_push(Nest *nest, const Entry *entry)
{
    Track *track = nest->track;
    size_t depth = nest->stack.count;
    if (RARELY(depth > DEPTH_LIMIT)) {
        nest->too_deep = true;
        return;
    }
    if (track->rows.count % BLOCK_ROWS == 0)
        start_block(nest);
    NestBlock *block = nest->filling;
    size_t row = track->rows.count++, slot = block->count++;
    int64_t *values = block->rows[slot];
    values[STATE_START] = entry->time;
    values[STATE_NAME] = entry->name;
    values[STATE_DETAIL] = entry->detail;
    values[STATE_FLAGS] = entry->flags;
    values[STATE_DEPTH] = (int64_t)depth;
    values[STATE_UP] = depth ? (int64_t)(row - LAST(nest->stack).row) : 0;
    values[STATE_INNER] = values[STATE_EXIT] = 0;
    block->extras[slot].at = block->extras[slot].size = 0;
    if (entry->extras.size)
        add_extras(block, slot, entry->extras);
    block->open++;
    if (RARELY(depth >= SHALLOW))
        ++*dict_put(&nest->deep_keys, 0, KEY(entry->key));
    track->depths = MAX(track->depths, (uint32_t)depth + 1);
    *PUSH(nest->stack) = (Frame){values, block, row, entry->key, INT64_MAX, 0};
}

/* Takes the top frame off, once its row is complete. */
static inline void release(Nest *nest)
{
    const Frame *frame = &nest->stack.at[--nest->stack.count];
    if (RARELY(nest->stack.count >= SHALLOW))
        --*dict_put(&nest->deep_keys, 0, KEY(frame->key));
    if (--frame->block->open == 0 && RARELY(frame->block != nest->filling))
        pack_block(nest, nest->waiting.at[--nest->waiting.count]);
}

void nest_pop(Nest *nest, Time time, Text extras)
{
    Frame *frame = &LAST(nest->stack);
    Time span = time - frame->values[STATE_START];
    frame->values[STATE_SPAN] = span;
    frame->values[STATE_SIZE] = (int64_t)(nest->track->rows.count - frame->row - 1);
    if (nest->stack.count > 1)
        frame[-1].values[STATE_INNER] += span;
    if (extras.size)
        add_extras(frame->block, frame->row % BLOCK_ROWS, extras);
    release(nest);
}

void nest_reset(Nest *nest, Time time)
{
    while (nest->stack.count)
        nest_pop(nest, time, TEXT(""));
}

/* Makes each row after a skipped frame shallower by the number of skipped frames before it. */
static void lift_rows(Nest *nest, const Frame *skipped)
{
    Series *rows = &nest->track->rows;
    const Frame *end = nest->stack.at + nest->stack.count, *next = skipped;
    NestBlock *unpacked = skipped->block;
    for (size_t row = skipped->row; row < rows->count; row++) {
        size_t block = row / BLOCK_ROWS;
        if (block != unpacked->index)
            unpacked = next < end ? next->block : nest->filling;
        if (block != unpacked->index) {
            series_shift_block(rows, block, STATE_DEPTH, skipped - next);
            row += BLOCK_ROWS - 1;
            continue;
        }
        unpacked->rows[row % BLOCK_ROWS][STATE_DEPTH] -= next - skipped;
        next += next < end && next->row == row;
    }
}

static void skip_frames_above(Nest *nest, Frame *parent)
{
    lift_rows(nest, parent + 1);
    while (&LAST(nest->stack) > parent) {
        Frame *frame = &LAST(nest->stack);
        int64_t *values = frame->values;
        parent->values[STATE_INNER] += values[STATE_INNER];
        values[STATE_SPAN] = values[STATE_SIZE] = values[STATE_INNER] = 0;
        values[STATE_FLAGS] |= STATUS_UNCLOSED;
        values[STATE_UP] = (int64_t)(frame->row - parent->row);
        release(nest);
    }
}

bool nest_leave(Nest *nest, Time time, uint32_t key, int64_t site)
{
    size_t depth = nest->stack.count;
    if (depth > SHALLOW && !*dict_put(&nest->deep_keys, 0, KEY(key)))
        depth = SHALLOW;
    while (depth && nest->stack.at[depth - 1].key != key)
        depth--;
    if (!depth)
        return false;
    if (depth < nest->stack.count)
        skip_frames_above(nest, &nest->stack.at[depth - 1]);
    LAST(nest->stack).values[STATE_EXIT] = site;
    nest_pop(nest, time, TEXT(""));
    return true;
}

void nest_abandon(Nest *nest, Time time)
{
    for (bool innermost = true; nest->stack.count;) {
        Frame *frame = &LAST(nest->stack);
        if (frame->until == INT64_MAX) {
            frame->values[STATE_FLAGS] |= STATUS_OPEN;
            nest->track->last_open = innermost ? frame->row : nest->track->last_open;
            innermost = false;
        }
        nest_pop(nest,
                 frame->until == INT64_MAX ? MAX(time, frame->values[STATE_START]) : frame->until,
                 TEXT(""));
    }
}

Place nest_interval(Nest *nest, const Entry *entry, Time end, Place place)
{
    Place overlap = 0;
    while (nest->stack.count) {
        Frame *top = &LAST(nest->stack);
        bool bounded = top->until != INT64_MAX;
        if (bounded && top->until > entry->time && top->until >= end)
            break;
        if (bounded && top->until > entry->time) {
            top->values[STATE_FLAGS] |= FLAG_CUT;
            top->values[STATE_EXIT] = top->until - entry->time;
            overlap = MAX(place, top->place);
        }
        nest_pop(nest, MIN(top->until, entry->time), TEXT(""));
    }
    nest_push(nest, entry);
    if (!nest->too_deep) {
        LAST(nest->stack).until = end;
        LAST(nest->stack).place = place;
    }
    return overlap;
}

void nest_note(Nest *nest, Time time, Name stray, int64_t detail)
{
    Track *track = nest->track;
    if (!track->notes) {
        track->notes = NEW_RAW(Series, 1);
        *track->notes = series_new(track->rows.pool, NOTE_COLUMNS, 1);
    }
    int64_t values[] = {time, (int64_t)track->rows.count,
                        nest->stack.count ? (int64_t)LAST(nest->stack).row + 1 : 0, stray, detail};
    series_add(track->notes, values, NOTE_COLUMNS, TEXT(""));
}

bool nest_add_details(Nest *nest, const Entry *entry)
{
    const Frame *only = nest->stack.count == 1 ? nest->stack.at : NULL;
    if (!only || only->row + 1 != nest->track->rows.count ||
        only->values[STATE_FLAGS] != FLAG_SET || only->values[STATE_START] != entry->time ||
        only->values[STATE_NAME] != entry->name || only->block->extras[only->row % BLOCK_ROWS].size)
        return false;
    only->values[STATE_FLAGS] |= FLAG_TWICE;
    add_extras(only->block, only->row % BLOCK_ROWS, entry->extras);
    return true;
}

void nest_end(Nest *nest, Time end)
{
    nest_abandon(nest, end);
    if (nest->filling)
        pack_block(nest, nest->filling);
    nest->filling = NULL;
    if (nest->track->notes)
        series_seal(nest->track->notes);
}

void nest_free(Nest *nest)
{
    EACH (block, nest->spare) {
        buffer_free(&(*block)->bytes);
        free(*block);
    }
    free((void *)nest->spare.at);
    free((void *)nest->waiting.at);
    free(nest->stack.at);
    dict_free(&nest->deep_keys);
    buffer_free(&nest->scratch);
}
