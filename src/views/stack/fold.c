#include "views/stack/fold.h"

#include "trace/overlap.h"
#include "views/elision.h"
#include "views/stack/stack_items.h"

/* Names a call: its lane's position, which of the lane's tracks it is in, and its row there. */
typedef struct {
    uint64_t lane, track, row;
} RowKey;

typedef struct {
    Table *table;
    Window window;
    uint8_t *elided;
    uint64_t depth;
    bool collapse;
    ARRAY(RowKey) folded;
    Dict unfolded;
} Folding;

typedef struct {
    const Folding *folding;
    Partition *partition;
    Repeats *repeats;
    RowKey key;
} Folder;

static RowKey key_of(const Table *table, size_t index, size_t row)
{
    const Partition *partitions = table->partitions.at;
    const Lane *lanes = table->trace->lanes.at;
    uint32_t position = lanes[partitions[index].track->lane].position;
    size_t first = 0;
    for (size_t high = index; first < high;) {
        size_t middle = first + (high - first) / 2;
        if (lanes[partitions[middle].track->lane].position < position)
            first = middle + 1;
        else
            high = middle;
    }
    return (RowKey){position, index - first, row};
}

/* The item after all that the call holds. Notes that follow its last call may still be inside it.
 */
static uint64_t item_after(const Track *track, size_t row)
{
    size_t after = state_after(track, row);
    uint64_t item = stack_item_of_call(track, after - 1) + 1;
    for (size_t note = item - after;
         track->notes && note < track->notes->count && state_status(track, row) != STATUS_UNCLOSED;
         note++, item++)
        if ((size_t)series_get(track->notes, note, NOTE_BEFORE) != after ||
            (size_t)series_get(track->notes, note, NOTE_INSIDE) <= row)
            break;
    return item;
}

static void hide_items(Partition *partition, uint64_t from, uint64_t to)
{
    mask_open(&partition->mask);
    mask_hide(&partition->mask, partition_position(partition, from),
              partition_position(partition, to));
}

static bool is_same_call(const Track *track, size_t a, size_t b, Work *work)
{
    size_t size = state_after(track, a) - a;
    if (state_after(track, b) - b != size)
        return false;
    for (size_t i = 0; i < size; i++)
        if (work_stopped(work) || state_name(track, a + i) != state_name(track, b + i) ||
            state_depth(track, a + i) != state_depth(track, b + i) ||
            state_flags(track, a + i) != state_flags(track, b + i) ||
            (state_flags(track, a + i) & FLAG_SAMPLED &&
             series_get(&track->rows, a + i, STATE_DETAIL) !=
                 series_get(&track->rows, b + i, STATE_DETAIL)))
            return false;
    return true;
}

static void collapse_run(const Folder *folder, size_t row, size_t end)
{
    const Track *track = folder->partition->track;
    Repeat run = {row, row, 0, 0, 0};
    for (size_t next = row;
         next < end &&
         (next == row || (is_same_call(track, row, next, folder->folding->table->work) &&
                          stack_item_of_call(track, next) == item_after(track, run.last)));
         next = state_after(track, next)) {
        run.last = next;
        run.count++;
        run.total += series_get(&track->rows, next, STATE_SPAN);
        run.self += stack_self_time(track, next);
    }
    if (run.count < 2)
        return;
    *PUSH(*folder->repeats) = run;
    hide_items(folder->partition, item_after(track, row), item_after(track, run.last));
}

/* Returns the next row to look at. */
static size_t fold_call(Folder *folder, size_t row, size_t end)
{
    const Folding *folding = folder->folding;
    Partition *partition = folder->partition;
    const Track *track = partition->track;
    size_t after = state_after(track, row);
    if (folding->elided && folding->elided[state_name(track, row)]) {
        hide_items(partition, stack_item_of_call(track, row), item_after(track, row));
        return after;
    }
    if (folding->collapse) {
        if (!mask_has(&partition->mask,
                      partition_position(partition, stack_item_of_call(track, row))))
            return after;
        collapse_run(folder, row, end);
    }
    folder->key.row = row;
    if (state_depth(track, row) < folding->depth || (after == row + 1 && !track->notes) ||
        dict_find(&folding->unfolded, 0, KEY(folder->key)))
        return row + 1;
    hide_items(partition, stack_item_of_call(track, row) + 1, item_after(track, row));
    return after;
}

static void walk_calls(Folder *folder)
{
    Work *work = folder->folding->table->work;
    Overlap overlap = overlap_of_intervals(folder->partition->track, folder->folding->window);
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(work);)
        overlap_skip_to(&overlap, fold_call(folder, row, overlap.end));
    overlap_free(&overlap);
}

static void fold_partition(void *context, size_t index, size_t worker)
{
    (void)worker;
    const Folding *folding = context;
    Table *table = folding->table;
    Folder folder = {folding, &table->partitions.at[index], &((Stack *)table->own)->repeats[index],
                     key_of(table, index, 0)};
    const Track *track = folder.partition->track;
    if (folding->elided || folding->collapse || folding->depth < track->depths)
        walk_calls(&folder);
    EACH (key, folding->folded)
        if (key->lane == folder.key.lane && key->track == folder.key.track &&
            key->row < track->rows.count)
            hide_items(folder.partition, stack_item_of_call(track, key->row) + 1,
                       item_after(track, key->row));
    mask_count(&folder.partition->mask);
}

static bool read_key(Text item, RowKey *key, Error *error)
{
    Text rest = item;
    return (number_unsigned(text_cut(&rest, '.'), &key->lane) &&
            number_unsigned(text_cut(&rest, '.'), &key->track) &&
            number_unsigned(rest, &key->row)) ||
           FAIL(error, ERROR_USAGE,
                "'%.*s' does not name a call; to fold by hand, use --depth or --elide",
                SHOWN(item));
}

uint8_t *fold_elided(const Scope *scope)
{
    uint8_t *elided = scope->request.elide ? NEW(uint8_t, trace_name_count(scope->trace)) : NULL;
    Ids names = elision_names(scope);
    for (size_t i = 0; elided && i < names.count; i++)
        elided[names.at[i]] = true;
    free(names.at);
    return elided;
}

bool fold_stack(Scope *scope, Table *table)
{
    const Request *request = &scope->request;
    Folding folding = {.table = table,
                       .window = scope->selection.window,
                       .elided = fold_elided(scope),
                       .depth = UINT64_MAX,
                       .collapse = request->collapse};
    bool valid = scope_count(scope, "depth", request->depth, &folding.depth);
    RowKey key = {0};
    for (size_t i = 0; valid && i < list_count(request->fold); i++)
        valid = read_key(request->fold->at[i], PUSH(folding.folded), scope->error);
    for (size_t i = 0; valid && i < list_count(request->unfold);
         i++, dict_put(&folding.unfolded, 0, KEY(key)))
        valid = read_key(request->unfold->at[i], &key, scope->error);
    if (valid && (folding.elided || folding.collapse || request->depth || request->fold))
        work_each(scope->work, table->partitions.count, fold_partition, &folding);
    free(folding.elided);
    free(folding.folded.at);
    dict_free(&folding.unfolded);
    return valid;
}

static size_t longest_child(const Track *track, size_t row, Work *work)
{
    size_t longest = NO_ROW;
    for (size_t child = row + 1, end = state_after(track, row); child < end && !work_stopped(work);
         child = state_after(track, child))
        if (longest == NO_ROW || series_get(&track->rows, child, STATE_SPAN) >
                                     series_get(&track->rows, longest, STATE_SPAN))
            longest = child;
    return longest;
}

static size_t related_call(const Track *track, size_t row, Relative which, Work *work)
{
    size_t depth = state_depth(track, row),
           other = which == RELATIVE_NEXT ? state_after(track, row) : row - 1;
    if (which == RELATIVE_PARENT)
        return state_parent(track, row);
    if (which == RELATIVE_LONGEST_CHILD)
        return longest_child(track, row, work);
    while (other < track->rows.count && state_depth(track, other) > depth)
        other = state_parent(track, other);
    return other < track->rows.count && state_depth(track, other) == depth ? other : NO_ROW;
}

static bool find_relative(const Table *table, RowId id, Relative which, RowId *found)
{
    const Partition *partition = &table->partitions.at[row_partition(id)];
    const Track *track = partition->track;
    uint64_t own = partition_item(partition, row_position(id));
    StackItem item = stack_item(track, own);
    if (which == RELATIVE_FIRST_CHILD) {
        *found = id + 1;
        return !item.is_note &&
               row_position(id) + 1 < partition_position(partition, item_after(track, item.row));
    }
    size_t row =
        !item.is_note ? related_call(track, item.row, which, table->work)
        : which == RELATIVE_PARENT
            ? state_or_parent(track, (size_t)series_get(track->notes, item.row, NOTE_INSIDE) - 1)
            : NO_ROW;
    uint64_t position = row == NO_ROW
                            ? partition->mask.size
                            : partition_position(partition, stack_item_of_call(track, row));
    *found = row_id(row_partition(id), position);
    return position < partition->mask.size;
}

static const char *spell_key(const Table *table, RowId id, Arena *arena)
{
    const Partition *partition = &table->partitions.at[row_partition(id)];
    RowKey key =
        key_of(table, row_partition(id),
               stack_item(partition->track, partition_item(partition, row_position(id))).row);
    return text_format(arena, "%lu.%lu.%lu", (unsigned long)key.lane, (unsigned long)key.track,
                       (unsigned long)key.row)
        .at;
}

const Outline STACK_OUTLINE = {find_relative, spell_key};
