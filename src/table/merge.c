#include "table/merge.h"

enum { MOST_PASSED = 1 << 16 };

/* A partition's next row. Ties in time go by the id, and so by the partition. */
typedef struct MergeHead {
    Time time;
    RowId id;
} Head;

static const uint64_t *rows_before(Table *table)
{
    if (!table->merging.before) {
        uint64_t *before = table->merging.before = NEW(uint64_t, table->partitions.count + 1);
        for (size_t i = 0; i < table->partitions.count; i++)
            before[i + 1] = before[i] + table->partitions.at[i].mask.count;
    }
    return table->merging.before;
}

static void rows_in_turn(Table *table, uint64_t first, size_t count, RowId *ids)
{
    const uint64_t *before = rows_before(table);
    size_t index = 0;
    for (size_t left = table->partitions.count; left > 1; left -= left / 2)
        index += before[index + left / 2] <= first ? left / 2 : 0;
    for (first -= before[index]; count; index++, first = 0) {
        const Mask *mask = &table->partitions.at[index].mask;
        for (uint64_t position = mask_select(mask, first); count && position < mask->size;
             count--) {
            *ids++ = row_id(index, position);
            position = mask_next(mask, position + 1);
        }
    }
}

static uint64_t rank_at(const Table *table, const Partition *partition, Time time)
{
    return mask_rank(&partition->mask,
                     partition_position(partition, table->kind->find(partition, time)));
}

uint64_t merge_ordinal_at(const Table *table, Time time)
{
    uint64_t ordinal = 0;
    EACH (partition, table->partitions)
        ordinal += rank_at(table, partition, time);
    return ordinal;
}

uint64_t merge_ordinal(Table *table, RowId id)
{
    size_t own = row_partition(id);
    uint64_t ordinal = mask_rank(&table->partitions.at[own].mask, row_position(id));
    if (!table->merged)
        return ordinal + rows_before(table)[own];
    Time time = table_time(table, id);
    for (size_t i = 0; i < table->partitions.count; i++)
        ordinal += i == own ? 0 : rank_at(table, &table->partitions.at[i], time + (i < own));
    return ordinal;
}

static inline bool is_earlier(Head a, Head b)
{
    return ((Wide)a.time * ((Wide)1 << 64) + a.id) < ((Wide)b.time * ((Wide)1 << 64) + b.id);
}

static inline void sift_down(Merging *merging, size_t slot, Head head)
{
    Head *heap = merging->heap.at;
    for (size_t child, count = merging->heap.count; (child = 2 * slot + 1) < count; slot = child) {
        child += child + 1 < count && is_earlier(heap[child + 1], heap[child]);
        if (!is_earlier(heap[child], head))
            break;
        heap[slot] = heap[child];
    }
    heap[slot] = head;
}

static inline Head head_at(Table *table, size_t index, uint64_t position)
{
    const Partition *partition = &table->partitions.at[index];
    return (Head){table->kind->time(partition, partition_item(partition, position),
                                    &table->merging.hints[index]),
                  row_id(index, position)};
}

/* For each partition, how many of its rows are known to come before the wanted one, and how many
 * may.
 */
typedef struct {
    uint64_t *low, *high, *middle;
    uint64_t low_sum, high_sum;
    Time early, late;
} Bracket;

static void narrow(const Table *table, Bracket *bracket, Time time, uint64_t wanted)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < table->partitions.count; i++) {
        bracket->middle[i] = bracket->low[i] == bracket->high[i]
                                 ? bracket->low[i]
                                 : rank_at(table, &table->partitions.at[i], time);
        sum += bracket->middle[i];
    }
    bool before = sum <= wanted;
    uint64_t **side = before ? &bracket->low : &bracket->high, *spare = *side;
    *side = bracket->middle;
    bracket->middle = spare;
    *(before ? &bracket->low_sum : &bracket->high_sum) = sum;
    *(before ? &bracket->early : &bracket->late) = time;
}

/* Narrows down the wanted row's time until few rows are left to step over. Interpolation is quick
 * where rows are spread evenly, and halving in every third round bounds the cost where they are
 * not. */
static void bracket_row(const Table *table, Bracket *bracket, uint64_t wanted)
{
    size_t partitions = table->partitions.count;
    for (int round = 0;
         wanted - bracket->low_sum > 2 * partitions + 16 && bracket->late - bracket->early > 1;
         round++) {
        Time length = bracket->late - bracket->early, step = length / 2;
        if (round % 3 < 2)
            step = (Time)((Wide)length * (wanted - bracket->low_sum - partitions) /
                          (bracket->high_sum - bracket->low_sum));
        narrow(table, bracket, bracket->early + CLAMP(step, 1, length - 1), wanted);
    }
    for (size_t i = 0; bracket->late - bracket->early == 1 && i < partitions; i++) {
        uint64_t passed = MIN(bracket->high[i] - bracket->low[i], wanted - bracket->low_sum);
        bracket->low[i] += passed;
        bracket->low_sum += passed;
    }
}

/* Starts the merge at or a little before the wanted row. */
static void seek(Table *table, uint64_t wanted)
{
    Merging *merging = &table->merging;
    size_t partitions = table->partitions.count;
    uint64_t *ranks = NEW(uint64_t, 3 * partitions);
    Bracket bracket = {ranks,        ranks + partitions,  ranks + 2 * partitions, 0,
                       table->shown, table->trace->start, table->trace->end + 1};
    for (size_t i = 0; i < partitions; i++)
        bracket.high[i] = table->partitions.at[i].mask.count;
    bracket_row(table, &bracket, wanted);
    merging->hints = merging->hints ? merging->hints : NEW(size_t, partitions);
    merging->heap.count = 0;
    for (size_t i = 0; i < partitions; i++)
        if (bracket.low[i] < table->partitions.at[i].mask.count)
            *PUSH(merging->heap) =
                head_at(table, i, mask_select(&table->partitions.at[i].mask, bracket.low[i]));
    for (size_t slot = merging->heap.count / 2; slot--;)
        sift_down(merging, slot, merging->heap.at[slot]);
    merging->ordinal = bracket.low_sum;
    merging->ready = true;
    if (merging->ordinal) {
        merging->first_passed = merging->ordinal;
        merging->passed.count = 0;
    }
    free(ranks);
}

static inline RowId take_next(Table *table)
{
    Merging *merging = &table->merging;
    RowId id = merging->heap.at[0].id;
    const Mask *mask = &table->partitions.at[row_partition(id)].mask;
    uint64_t position = mask_next(mask, row_position(id) + 1);
    sift_down(merging, 0,
              position < mask->size ? head_at(table, row_partition(id), position)
                                    : merging->heap.at[--merging->heap.count]);
    if (RARELY(merging->passed.count < MOST_PASSED) &&
        merging->ordinal == merging->first_passed + merging->passed.count)
        *PUSH(merging->passed) = id;
    merging->ordinal++;
    return id;
}

void merge_rows(Table *table, uint64_t first, size_t count, RowId *ids)
{
    Merging *merging = &table->merging;
    if (!table->merged || table->partitions.count == 1) {
        rows_in_turn(table, first, count, ids);
        return;
    }
    if (count && first >= merging->first_passed &&
        first + count <= merging->first_passed + merging->passed.count) {
        memcpy(ids, merging->passed.at + (first - merging->first_passed), count * sizeof *ids);
        return;
    }
    if (!merging->ready || first < merging->ordinal ||
        first - merging->ordinal > 16 * table->partitions.count)
        seek(table, first);
    while (merging->ordinal < first)
        take_next(table);
    for (size_t i = 0; i < count; i++)
        ids[i] = take_next(table);
}
