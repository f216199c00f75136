/* The collectives of PyTorch: NCCL's kernels, and the calls of Gloo. The host's nccl:all_reduce
 * only queues a kernel, so it is none. */
#pragma once

#include "parsers/chrome/reader.h"

void collectives_give_role(Trace *trace, Name name);
/* The detail of a collective with those extra fields; see DETAIL_COLLECTIVE. */
int64_t collectives_communicator(const Reader *reader, Text fields);
/* Declares the communicators, and tells if the ranks' collectives do not line up. */
void collectives_describe(Reader *reader);
