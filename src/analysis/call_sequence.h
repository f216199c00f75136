/* What one rank does, as a string of symbols in which loops can be looked for. */
#pragma once

#include "trace/trace.h"

typedef enum { SYMBOL_CALL, SYMBOL_ENTRY, SYMBOL_EXIT } SymbolKind;

/* An MPI call with the path that leads to it, or the entry or the exit of a function. */
typedef struct {
    SymbolKind kind;
    Name name;
    uint32_t site;
    uint32_t depth; /* traced functions around it */
} Symbol;

typedef struct {
    Time start, end;
    Time computed; /* all time between steps, up to its start */
    uint32_t symbol;
    uint32_t pair; /* the same for all steps with this symbol and this one before it */
} Step;

/* After the last step stands one that marks the end. It has a symbol of its own. */
typedef struct {
    const Trace *trace;
    ARRAY(Symbol) symbols;
    ARRAY(Step) steps;
    size_t pairs;
    Ids named; /* the steps that call or enter the name that was asked for */
} CallSequence;

/* The track is a function stack, or holds only calls. Calls that only ask, such as MPI_Comm_rank,
 * are left out, and a run of polls is one step, unless their name is `wanted`. That may be NULL. */
CallSequence sequence_read(const Trace *trace, const Track *track, Window window, const Ids *wanted,
                           Work *work);
void sequence_free(CallSequence *sequence);

static inline const Symbol *sequence_symbol(const CallSequence *sequence, size_t step)
{
    return &sequence->symbols.at[sequence->steps.at[step].symbol];
}

static inline Role sequence_role(const CallSequence *sequence, const Symbol *symbol)
{
    return symbol->kind == SYMBOL_CALL ? trace_role(sequence->trace, symbol->name) : ROLE_NONE;
}

/* The computing that leads up to the step. */
static inline Time sequence_gap(const CallSequence *sequence, size_t step)
{
    return sequence->steps.at[step].computed - (step ? sequence->steps.at[step - 1].computed : 0);
}

/* From the start of one step to that of another. */
static inline Time sequence_computing(const CallSequence *sequence, size_t from, size_t to)
{
    return sequence->steps.at[to].computed - sequence->steps.at[from].computed;
}
