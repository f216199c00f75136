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

/* The first row that has a number holds. */
static const Convention CONVENTIONS[] = {
    {50000001, 50000005, .meaning = MEANING_MPI_CALL},
    /* Statistics of the calls that are not traced: polls, and all in burst mode. */
    {50000300, 50000307, .meaning = MEANING_OWN_INCREASE, .lasting = LASTS_AN_INSTANT,
     .unlisted = true},
    {54000000, 54000199, .label = "Number of partners"},
    {54000000, 54000199, .meaning = MEANING_OWN_INCREASE, .unlisted = true},
    {50100001, 50100001, .meaning = MEANING_SENT, .lasting = LASTS_AS_ITS_CALL},
    {50100002, 50100002, .meaning = MEANING_RECEIVED, .lasting = LASTS_AS_ITS_CALL},
    {50100003, 50100003, .meaning = MEANING_ROOT, .lasting = LASTS_AS_ITS_CALL},
    {50100004, 50100004, .meaning = MEANING_COMMUNICATOR, .lasting = LASTS_AS_ITS_CALL},
    {UNPAIRED_TYPE, UNPAIRED_TYPE, .meaning = MEANING_UNPAIRED, .lasting = LASTS_AS_ITS_CALL},
    {60000018, 60000019, .meaning = MEANING_FRAME},
    {60000020, 60000020, .meaning = MEANING_FRAME, .name = "pthread function",
     .launcher = 61000000},
    {60000023, 60000023, .meaning = MEANING_FRAME},
    {60000118, 60000120, .meaning = MEANING_FRAME_LINE, .lines_of = 60000018},
    {60000123, 60000123, .meaning = MEANING_FRAME_LINE, .lines_of = 60000023},
    {60012, 60012, .meaning = MEANING_FRAME}, /* outlined functions of the newer OpenMP tracers */
    {60013, 60013, .meaning = MEANING_FRAME_LINE, .lines_of = 60012},
    {60018, 60018, .meaning = MEANING_FRAME}, /* their tasks */
    {60019, 60019, .meaning = MEANING_FRAME_LINE, .lines_of = 60018},
    {63000000, 63000001, .meaning = MEANING_RUNTIME_CALL}, /* CUDA: calls, and transfers */
    {63000006, 63000006, .meaning = MEANING_FLAT_FRAME, .launcher = 63000000},
    {63000007, 63000007, .meaning = MEANING_FRAME_LINE, .lines_of = 63000006},
    {63500000, 63500001, .meaning = MEANING_RUNTIME_CALL}, /* HIP */
    {63500006, 63500006, .meaning = MEANING_FLAT_FRAME, .launcher = 63500000},
    {63500007, 63500007, .meaning = MEANING_FRAME_LINE, .lines_of = 63500006},
    {64000000, 64000000, .meaning = MEANING_RUNTIME_CALL}, /* OpenCL */
    {64200000, 64200000, .meaning = MEANING_FLAT_FRAME, .launcher = 64000000},
    {8000000, 8000000, .meaning = MEANING_FLAT_FRAME},       /* COMPSs tasks */
    {9003, 9003, .meaning = MEANING_FRAME, .label = "NVTX"}, /* nsys2prv's ranges */
    {70000001, 70000100, .meaning = MEANING_CALLER, .lasting = LASTS_AS_ITS_CALL},
    {80000001, 80000100, .meaning = MEANING_CALLER_LINE, .lasting = LASTS_AS_ITS_CALL},
    {30000000, 30000099, .meaning = MEANING_SAMPLE, .lasting = LASTS_AN_INSTANT},
    {30000100, 30000199, .meaning = MEANING_SAMPLE_LINE, .lasting = LASTS_AN_INSTANT},
    {30000200, 32999999, .lasting = LASTS_AN_INSTANT}, /* sampled addresses */
    {40000003, 40000003, .meaning = MEANING_FLUSH},
    {40000033, 40000033, .lasting = LASTS_UNTIL_NEXT}, /* the current CPU */
    {40000050, 40000050, .lasting = LASTS_AN_INSTANT}, /* a clock */
    {41999999, 41999999, .meaning = MEANING_COUNTER_SET, .lasting = LASTS_UNTIL_NEXT},
    {42000050, 42000050, .meaning = MEANING_INCREASE, .name = "PAPI_TOT_INS"},
    {42000059, 42000059, .meaning = MEANING_INCREASE, .name = "PAPI_TOT_CYC"},
    /* PAPI 2 numbered its presets differently. */
    {42000060, 42000060, .meaning = MEANING_INCREASE, .name = "PAPI_TOT_CYC",
     .label = "Total cycles"},
    {42000000, 42999999, .meaning = MEANING_INCREASE},
    {44000000, 44999999, .meaning = MEANING_INCREASE},
    /* Each counter again, a million on. A native one may land on a number for getrusage. */
    {43000000, 49999999, .meaning = MEANING_TOTAL, .label = "Absolute "},
    {43000000, 43999999, .meaning = MEANING_TOTAL},
    {45000002, 45000005, .meaning = MEANING_READING},      /* getrusage: sizes */
    {45000000, 45000015, .meaning = MEANING_OWN_INCREASE}, /* its times and counts */
    {46000000, 46000004, .meaning = MEANING_READING},      /* mallinfo */
    {46000005, 46999999, .meaning = MEANING_INCREASE},     /* uncore counters */
    {45000000, 47999999, .meaning = MEANING_READING},
    {48000000, 48999999, .meaning = MEANING_INCREASE, .label = "PM_"}, /* AIX; else Java */
};

Convention conventions_of_labelled(uint32_t number, Text label)
{
    for (const Convention *row = CONVENTIONS; row < CONVENTIONS + COUNT(CONVENTIONS); row++)
        if (number >= row->first && number <= row->last &&
            (!row->label || text_starts(label, row->label)))
            return *row;
    return (Convention){number, number, .meaning = MEANING_VALUE};
}

Convention conventions_of_type(uint32_t number)
{
    return conventions_of_labelled(number, TEXT(""));
}

const char *conventions_state_name(uint64_t number)
{
    return number < COUNT(STATE_NAMES) ? STATE_NAMES[number] : NULL;
}

Role conventions_state_role(uint64_t number)
{
    static const Role ROLES[] = {
        [STATE_IDLE] = ROLE_IDLE,
        [STATE_RUNNING] = ROLE_COMPUTE,
        [STATE_NOT_CREATED] = ROLE_IDLE,
        [STATE_TRACING_OFF] = ROLE_UNOBSERVED,
        [STATE_MEMORY_TRANSFER] = ROLE_COPY,
    };
    return number < COUNT(ROLES) ? ROLES[number] : ROLE_NONE;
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
