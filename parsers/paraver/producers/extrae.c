/* Extrae, BSC's tracer, and any other producer that keeps to its conventions. */
#include "parsers/paraver/producers/producer.h"

/* A trace may have events only. The first type whose values have labels then says the most. */
static TypeId find_stand_in(const Trace *trace)
{
    for (TypeId id = 0; id < trace->types.count; id++) {
        const Type *type = &trace->types.at[id];
        if (type->kind == KIND_EVENT && type->used && type->label_tables.count)
            return type->meaning == MEANING_MPI_CALL ? PARAVER_MPI : id;
    }
    return NO_TYPE;
}

static void describe(Trace *trace)
{
    /* Its states only tell kinds of call apart, and its MPI events name each one. */
    trace->summary_type = trace->types.at[PARAVER_MPI].used ? PARAVER_MPI : NO_TYPE;
    trace->stand_in = find_stand_in(trace);
}

const ParaverProducer EXTRAE_PRODUCER = {.describe = describe};
