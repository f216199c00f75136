/* All of a trace and its cache, as an index file holds it. The small things are in the catalogue,
 * which is read when the file is opened. The large ones are in the bulk. */
#pragma once

#include "index/bulk.h"
#include "trace/trace.h"

void catalogue_write(const Trace *trace, Stream *stream, Bulk *bulk);
/* The trace points into the stream's input and the bulk's file. If the stream has failed, it is
 * only fit to be freed. */
Trace *catalogue_read(Stream *stream, Bulk *bulk);
