#include "views/figures/wait_notes.h"

#include "analysis/untraced.h"
#include "table/caveats.h"

/* Sound traces have such calls too, as those with MPI_PROC_NULL, but they return at once. Up to
 * this share of a lane's time they are only listed. */
#define NEGLIGIBLE 0.01

static const UntracedWords WORDS[UNTRACED_REASONS] = {
    [UNTRACED_EDGE] = {"call", " at an end of this part of the run",
                       "their messages or partners may lie outside it", ""},
    [UNTRACED_COLLECTIVE] = {"collective call", "", "the trace does not tell who took part in them",
                             "collective"},
    [UNTRACED_NO_MESSAGE] = {"call", " with no message",
                             "only a message tells whom a receive, a send or a wait was for",
                             "late_sender late_receiver"},
    [UNTRACED_POLLING] = {"poll", " with no message",
                          "the trace does not tell what they were testing for",
                          "late_sender late_receiver collective"},
    [UNTRACED_BETWEEN_TESTS] = {"pause", " between failed tests",
                                "the trace does not tell whether the program slept or worked", ""},
    [UNTRACED_NEW_COMMUNICATOR] = {"call", " to make communicators",
                                   "the trace does not tell which ranks made them together",
                                   "collective"},
    [UNTRACED_NEIGHBOURS] = {"neighbourhood collective", "",
                             "the trace does not tell who the neighbours are", "collective"},
    [UNTRACED_RELAY] = {"collective call", " that lasted until the last member came",
                        "only MPI knows whether their data had to pass through it", ""},
    [UNTRACED_ONE_SIDED] = {"one-sided call", "",
                            "the trace does not tell which windows and epochs belong together",
                            "collective"},
    [UNTRACED_SHARED_FILE] = {"collective file call", "",
                              "the trace does not tell who shares the file", "collective"},
    [UNTRACED_THREADS] = {"OpenMP wait", "",
                          "the trace does not tell which task or thread they were for",
                          "thread_barrier"},
};

const UntracedWords *wait_notes_words(Untraced reason)
{
    return &WORDS[reason];
}

static const char *calls_of(Table *table, Untraced reason, const UntracedSum *sum)
{
    return text_format(&table->arena, "%s %s%s%s (%s)", units_count(sum->count).text,
                       WORDS[reason].noun, sum->count == 1 ? "" : "s", WORDS[reason].rest,
                       units_time(sum->total, table->trace->decimals).text)
        .at;
}

const char *wait_notes_why(const Trace *trace, Untraced reason)
{
    if (reason != UNTRACED_COLLECTIVE)
        return WORDS[reason].why;
    if (trace_absent_ranks(trace))
        return trace_absent_ranks(trace);
    if (trace->coverage.lost_lanes)
        return "the files of some lanes are missing";
    return trace_fact(trace, FACT_OF_COLLECTIVES).size ? "the ranks' collectives do not line up"
                                                       : WORDS[reason].why;
}

static void note_missing(Table *table, Untraced reason, const UntracedSum *sum, size_t kind_column)
{
    table_note(table, UNAVAILABLE "the waiting in %s, since %s.", calls_of(table, reason, sum),
               wait_notes_why(table->trace, reason));
    for (Text kinds = text_of(WORDS[reason].kinds); kinds.size && kind_column != SIZE_MAX;)
        caveats_add_missing_rows(table, LAST(table->notes))[kind_column] =
            cell_text(text_word(&kinds));
}

static void note_untraced(Table *table, const Scope *scope, const Waits *waits, size_t kind_column)
{
    Window window = scope->selection.window;
    UntracedSums sums = untraced_sums(scope->trace, waits, &scope->selection, scope->work);
    Buffer small = {0};
    for (Untraced reason = UNTRACED_EDGE; reason < (Untraced)UNTRACED_REASONS; reason++) {
        const UntracedSum *sum = &sums.of_reason[reason];
        if (!sum->count)
            continue;
        if (reason <= UNTRACED_COLLECTIVE ||
            (double)sum->most > NEGLIGIBLE * (double)(window.to - window.from))
            note_missing(table, reason, sum, kind_column);
        else
            buffer_format(&small, "%s%s", small.count ? "; " : "", calls_of(table, reason, sum));
    }
    if (small.count)
        table_note(table, "Not traced, each under %.0f%% of any lane's time: %s.", NEGLIGIBLE * 100,
                   buffer_terminated(&small));
    buffer_free(&small);
}

static bool hides_waiting(const Trace *trace)
{
    EACH (type, trace->types)
        if (type->hides_waiting && type->used)
            return true;
    return false;
}

void wait_notes_add(Table *table, const Scope *scope, const Waits *waits, size_t kind_column)
{
    note_untraced(table, scope, waits, kind_column);
    if (table->trace->coverage.some_lanes)
        table_note(table, UNAVAILABLE "the waiting for receivers %s.",
                   table->trace->coverage.lost_lanes ? "whose files are missing"
                                                     : "that this cut leaves out");
    if (table->trace->lacks_thread_waits)
        table_note(table, UNAVAILABLE "the waiting of threads, which a conversion has left out.");
    if (hides_waiting(table->trace))
        table_note(
            table,
            "The tracer records no MPI_Probe or MPI_Waitsome, so any waiting in them is missing.");
    Text lineup = trace_fact(table->trace, FACT_OF_COLLECTIVES);
    if (lineup.size)
        table_note(table, FACT_OF_COLLECTIVES ": %.*s.", WHOLE(lineup));
    if (waits->assumed_all)
        table_note(table, "%s that all ranks make in step are taken to be over all ranks.",
                   table->trace->communicators.count
                       ? "Some collectives name no communicator. Those"
                       : "The trace names no communicators. Collectives");
    if (waits->inferred_roots)
        table_note(table, "Where the trace names no root of a collective, it is inferred from who "
                          "entered and left when.");
    if (waits->violations)
        table_note(table,
                   "Clock violations: %s messages or collectives end before their cause begins. "
                   "Their waits are clipped to the call.",
                   units_count(waits->violations).text);
}
