#include "base/aggregator.h"

#include <assert.h>

void *subtotals_append(Subtotals *subtotals, Dict *shard, uint32_t space, Text key)
{
    if (subtotals->count == subtotals->room)
        subtotals->rows = memory_grow(subtotals->rows, &subtotals->room, subtotals->count + 1,
                                      subtotals->row_size);
    size_t offset = subtotals->count++ * subtotals->row_size;
    *dict_put(shard, space, key) = offset;
    return (char *)subtotals->rows + offset;
}

/* Freeing gigabytes takes a while, so a stop leaves the rest for aggregator_free. */
static void free_until_stopped(Subtotals *subtotals, Work *work)
{
    for (size_t shard = 0; shard < COUNT(subtotals->offsets) && !work_stopped(work); shard++)
        dict_free(&subtotals->offsets[shard]);
    if (work_stopped(work))
        return;
    free(subtotals->rows);
    arena_free(&subtotals->text);
    subtotals->rows = NULL;
    subtotals->count = subtotals->room = 0;
}

Aggregator aggregator_new(size_t row_size, Work *work)
{
    assert(work->jobs > 0);
    Aggregator aggregator = {
        .work = work, .workers = work->jobs, .of_worker = NEW(Subtotals, work->jobs)};
    for (size_t worker = 0; worker < aggregator.workers; worker++)
        aggregator.of_worker[worker].row_size = row_size;
    return aggregator;
}

Subtotals *aggregator_merge(Aggregator *aggregator, RowMerger *merge, void *context)
{
    Subtotals *all = aggregator->of_worker;
    for (Subtotals *own = all + 1; own < all + aggregator->workers; own++) {
        for (size_t i = 0; i < own->count && !work_stopped(aggregator->work); i++)
            merge(context, all, (const char *)own->rows + i * own->row_size);
        free_until_stopped(own, aggregator->work);
    }
    return all;
}

void aggregator_sort(Aggregator *aggregator, Comparison *compare, void *context)
{
    Subtotals *all = aggregator->of_worker;
    if (!sort_until_stopped(all->rows, all->count, all->row_size, compare, context,
                            aggregator->work))
        all->count = 0;
}

void *aggregator_finish(Aggregator *aggregator, size_t *count)
{
    Subtotals *all = aggregator->of_worker;
    void *rows = NULL;
    *count = 0;
    if (!work_stopped(aggregator->work)) {
        rows = all->rows;
        *count = all->count;
        all->rows = NULL;
    }
    aggregator_free(aggregator);
    return rows;
}

/* It may outlive the aggregator's work, so it must not look at that. */
static void *free_everything(void *context)
{
    Aggregator *aggregator = context;
    for (size_t worker = 0; worker < aggregator->workers; worker++)
        free_until_stopped(&aggregator->of_worker[worker], &(Work){0});
    free(aggregator->of_worker);
    free(aggregator);
    return NULL;
}

void aggregator_free(Aggregator *aggregator)
{
    for (size_t worker = 0; worker < aggregator->workers; worker++)
        free_until_stopped(&aggregator->of_worker[worker], aggregator->work);
    if (work_stopped(aggregator->work)) {
        Aggregator *rest = NEW(Aggregator, 1);
        *rest = *aggregator;
        work_in_background(free_everything, rest);
    } else {
        free(aggregator->of_worker);
    }
    *aggregator = (Aggregator){0};
}
