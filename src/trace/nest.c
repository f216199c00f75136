#include "trace/nest.h"

#include <assert.h>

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
    Series *rows = &nest->track->rows;
    series_put_block(
        rows, block->index,
        series_pack(rows, (const int64_t *)block->rows, block->count, buffer_text(&nest->scratch)));
    *PUSH(nest->spare) = block;
}

void nest_start_block(Nest *nest)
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

void nest_add_extras(NestBlock *block, size_t slot, Text more)
{
    if (!block->bytes.count)
        memset(block->extras, 0, sizeof block->extras);
    size_t at = block->extras[slot].at, size = block->extras[slot].size;
    char *room = buffer_room(&block->bytes, size + more.size);
    memcpy(room, block->bytes.at + at, size);
    memcpy(room + size, more.at, more.size);
    block->extras[slot].at = block->bytes.count;
    block->extras[slot].size += more.size;
    block->bytes.count += size + more.size;
}

void nest_pack_waiting(Nest *nest)
{
    pack_block(nest, nest->waiting.at[--nest->waiting.count]);
}

void nest_add_closed(Nest *nest, const int64_t *values, Text extras)
{
    memcpy(nest_add_row(nest, extras), values, STATE_COLUMNS * sizeof *values);
}

SeriesBlock *nest_leave_gap(Nest *nest, size_t count)
{
    Series *rows = &nest->track->rows;
    assert(rows->count % BLOCK_ROWS == 0);
    SeriesBlock *blocks = arena_get(&nest->gap_blocks, count * sizeof *blocks);
    *PUSH(nest->gaps) = (NestGap){rows->count / BLOCK_ROWS, count, blocks};
    rows->count += count * BLOCK_ROWS;
    return blocks;
}

void nest_count_closed(Nest *nest, Time time, uint32_t height)
{
    if (nest->stack.count)
        LAST(nest->stack).values[STATE_INNER] += time;
    nest->track->depths = MAX(nest->track->depths, (uint32_t)nest->stack.count + height);
}

static void fill_gaps(Nest *nest)
{
    Series *rows = &nest->track->rows;
    EACH (gap, nest->gaps) {
        for (size_t i = 0; i < gap->count; i++) {
            series_put_block(rows, gap->first + i, gap->blocks[i]);
            if (gap->lift)
                series_shift_block(rows, gap->first + i, STATE_DEPTH, -gap->lift);
        }
    }
    nest->gaps.count = 0;
}

/* The index of the first gap after the block, or their number. */
static size_t gap_after(const Nest *nest, size_t block)
{
    size_t gap = nest->gaps.count;
    while (gap && nest->gaps.at[gap - 1].first > block)
        gap--;
    return gap;
}

/* Makes each row after a skipped frame shallower by the number of skipped frames before it. */
static void lift_rows(Nest *nest, const Frame *skipped)
{
    Series *rows = &nest->track->rows;
    const Frame *end = nest->stack.at + nest->stack.count, *next = skipped;
    NestBlock *unpacked = skipped->block;
    size_t gap = gap_after(nest, unpacked->index);
    for (size_t row = skipped->row; row < rows->count; row++) {
        size_t block = row / BLOCK_ROWS;
        if (gap < nest->gaps.count && block == nest->gaps.at[gap].first) {
            nest->gaps.at[gap].lift += next - skipped;
            row += nest->gaps.at[gap++].count * BLOCK_ROWS - 1;
            continue;
        }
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
        nest_release(nest);
    }
}

bool nest_leave(Nest *nest, Time time, uint32_t key, int64_t site, Text extras)
{
    size_t depth = nest->stack.count;
    if (depth > NEST_SHALLOW && !*dict_put(&nest->deep_keys, 0, KEY(key)))
        depth = NEST_SHALLOW;
    while (depth && nest->stack.at[depth - 1].key != key)
        depth--;
    if (!depth)
        return false;
    if (depth < nest->stack.count)
        skip_frames_above(nest, &nest->stack.at[depth - 1]);
    LAST(nest->stack).values[STATE_EXIT] = site;
    nest_pop(nest, time, extras);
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

static bool has_extras(const Frame *frame)
{
    return frame->block->bytes.count && frame->block->extras[frame->row % BLOCK_ROWS].size;
}

bool nest_add_details(Nest *nest, Time time, Name name, Text extras)
{
    const Frame *only = nest->stack.count == 1 ? nest->stack.at : NULL;
    if (!only || only->row + 1 != nest->track->rows.count ||
        only->values[STATE_FLAGS] != FLAG_SET || only->values[STATE_START] != time ||
        only->values[STATE_NAME] != name || has_extras(only))
        return false;
    only->values[STATE_FLAGS] |= FLAG_TWICE;
    nest_add_extras(only->block, only->row % BLOCK_ROWS, extras);
    return true;
}

void nest_end(Nest *nest, Time end)
{
    nest_abandon(nest, end);
    if (nest->filling)
        pack_block(nest, nest->filling);
    nest->filling = NULL;
    fill_gaps(nest);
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
    free(nest->gaps.at);
    arena_free(&nest->gap_blocks);
    dict_free(&nest->deep_keys);
    buffer_free(&nest->scratch);
}
