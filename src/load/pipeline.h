/* What the threads of one reading share: the gates that each batch passes, in the order of their
 * numbers, and the answers that batches have looked up in the trace. */
#pragma once

#include "base/gate.h"
#include "load/builder.h"

/* Between the last two, a batch passes the gates of the link shards and of the track shards. */
enum { GATE_ORDER, GATE_COUNT_ROWS, GATE_APPEND_ROWS, GATE_STORED, FIXED_GATES };

typedef struct {
    Builder *builder;
    Gate *gates, *link_gates, *track_gates;
    size_t gate_count;
    Series *table;     /* that batches add rows to, or NULL; see rows.h */
    size_t table_rows; /* once the batches that have passed GATE_COUNT_ROWS are stored */

    pthread_mutex_t lock; /* of what follows */
    Dict cache;
    Problems late_problems;
} Pipeline;

void pipeline_begin(Pipeline *pipeline, Builder *builder, Series *table);
/* Every batch must have been freed. The new tracks are then on their lanes. */
void pipeline_end(Pipeline *pipeline);
