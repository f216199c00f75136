#include "parsers/paraver/producers/conventions.h"

static const char *const STATE_NAMES[] = {
    "Idle",
    "Running",
    "Not created",
    "Waiting a message",
    "Blocking Send",
    "Synchronization",
    "Test/Probe",
    "Scheduling and Fork/Join",
    "Wait/WaitAll",
    "Blocked",
    "Immediate Send",
    "Immediate Receive",
    "I/O",
    "Group Communication",
    "Tracing Disabled",
    "Others",
    "Send Receive",
    "Memory transfer",
};

static const char *const MPI_NAMES[CONVENTIONS_MPI_VALUES] = {
    [1] = "MPI_Send",      [2] = "MPI_Recv",       [3] = "MPI_Isend",      [4] = "MPI_Irecv",
    [5] = "MPI_Wait",      [6] = "MPI_Waitall",    [7] = "MPI_Bcast",      [8] = "MPI_Barrier",
    [9] = "MPI_Reduce",    [10] = "MPI_Allreduce", [19] = "MPI_Comm_rank", [20] = "MPI_Comm_size",
    [22] = "MPI_Comm_dup", [25] = "MPI_Comm_free", [31] = "MPI_Init",      [32] = "MPI_Finalize",
    [41] = "MPI_Sendrecv",
};

/* The first row that has a number holds. */
static const Convention CONVENTIONS[] = {
    {50000001, 50000005, .meaning = MEANING_MPI_CALL},
    {50000300, 50000307, .lasting = LASTS_AN_INSTANT},  /* statistics of MPI calls */
    {50100001, 50100002, .lasting = LASTS_AS_ITS_CALL}, /* sizes of a collective */
    {50100003, 50100003, .meaning = MEANING_ROOT, .lasting = LASTS_AS_ITS_CALL},
    {50100004, 50100004, .meaning = MEANING_COMMUNICATOR, .lasting = LASTS_AS_ITS_CALL},
    {60000018, 60000020, .meaning = MEANING_FRAME},
    {60000023, 60000023, .meaning = MEANING_FRAME},
    {60000118, 60000120, .meaning = MEANING_FRAME_LINE},
    {60000123, 60000123, .meaning = MEANING_FRAME_LINE},
    {70000001, 70000100, .meaning = MEANING_CALLER, .lasting = LASTS_AS_ITS_CALL},
    {80000001, 80000100, .meaning = MEANING_CALLER_LINE, .lasting = LASTS_AS_ITS_CALL},
    {30000000, 32999999, .lasting = LASTS_AN_INSTANT}, /* samples */
    {40000033, 40000033, .lasting = LASTS_UNTIL_NEXT}, /* the current CPU */
    {40000050, 40000050, .lasting = LASTS_AN_INSTANT}, /* a clock */
    {41999999, 41999999, .lasting = LASTS_UNTIL_NEXT}, /* the set of counters */
    {42000050, 42000050, .meaning = MEANING_INCREASE, .name = "PAPI_TOT_INS"},
    {42000059, 42000059, .meaning = MEANING_INCREASE, .name = "PAPI_TOT_CYC"},
    {42000000, 42999999, .meaning = MEANING_INCREASE},
    {44000000, 44999999, .meaning = MEANING_INCREASE},
    {46000000, 46999999, .meaning = MEANING_INCREASE},
    {43000000, 47999999, .meaning = MEANING_READING},
};

Convention conventions_of_type(uint32_t number)
{
    for (size_t i = 0; i < COUNT(CONVENTIONS); i++)
        if (number >= CONVENTIONS[i].first && number <= CONVENTIONS[i].last)
            return CONVENTIONS[i];
    return (Convention){number, number, .meaning = MEANING_VALUE};
}

const char *conventions_state_name(uint64_t number)
{
    return number < COUNT(STATE_NAMES) ? STATE_NAMES[number] : NULL;
}

const char *conventions_mpi_name(uint64_t value)
{
    return value < COUNT(MPI_NAMES) ? MPI_NAMES[value] : NULL;
}

/* A long label is shortened, with the whole in brackets after it: "ab..yz [abcdxyz]". */
Text conventions_full_label(Text label)
{
    Text whole = label;
    if (!text_ends(label, "]") || !text_skip_past(&whole, "..") || !text_skip_past(&whole, " ["))
        return label;
    return (Text){whole.at, whole.size - 1};
}

uint32_t conventions_site(Trace *trace, Text label)
{
    uint64_t line;
    if (!number_take_unsigned(&label, &line) || !line || !text_skip_past(&label, "("))
        return 0;
    label = text_cut(&label, ',');
    return trace_site(trace, text_cut(&label, ')'), (uint32_t)line);
}

/* "PAPI_TOT_INS [Instr completed]" and "(PAPI_TOT_INS) Instr completed" give the bare name. */
Text conventions_counter_name(Text label)
{
    Text rest = label;
    if (text_take(&rest, "(") && text_find(rest, ") "))
        return text_cut(&rest, ')');
    Text word = text_word(&rest);
    return text_starts(rest, " [") || (text_starts(rest, " (") && text_find(word, "_")) ? word
                                                                                        : label;
}
