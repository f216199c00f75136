#include "load/pipeline.h"

#include <assert.h>

void pipeline_begin(Pipeline *pipeline, Builder *builder, Series *table)
{
    assert(!builder->is_reading);
    size_t count = FIXED_GATES + builder->links.shards + builder->shards;
    Gate *gates = NEW_RAW(Gate, count);
    for (size_t i = 0; i < count; i++)
        gates[i] = (Gate)GATE_INITIALIZER;
    *pipeline = (Pipeline){.builder = builder,
                           .gates = gates,
                           .link_gates = gates + FIXED_GATES,
                           .track_gates = gates + FIXED_GATES + builder->links.shards,
                           .gate_count = count,
                           .table = table,
                           .table_rows = table ? table->count : 0,
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    builder->is_reading = true;
}

void pipeline_end(Pipeline *pipeline)
{
    Builder *builder = pipeline->builder;
    builder->is_reading = false;
    drafts_attach(builder->drafts, builder->shards, builder->trace);
    problems_move(&builder->trace->problems, &pipeline->late_problems, 0);
    problems_free(&pipeline->late_problems);
    dict_free(&pipeline->cache);
    free(pipeline->gates);
}
