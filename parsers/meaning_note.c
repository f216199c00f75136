#include "parsers/meaning_note.h"

#include "load/lanes.h"
#include "parsers/roles.h"
#include "parsers/write/extract.h"

#define PRODUCER "first written by "
#define MAIN_PART "main part in seconds: "
#define ABSENT "absent ranks: "
#define LINEUP "collectives: "
#define LOGICAL "messages have logical times"
#define STEP "thread step "
#define ROLE "role "
#define LANE "lane "
#define DESTROYED " destroyed"
#define CPUS "CPUs: "
#define NO_THREAD_WAITS "what tells the waiting of threads is left out"
#define SPARSE " sparse"
#define REDUCES " reduces"
#define ITERATION " iteration"

static const struct {
    const char *text;
    size_t flag; /* in Type */
} FLAGS[] = {
    {"all calls are inside MPI", offsetof(Type, inside_mpi)},
    {"some calls that wait are not recorded", offsetof(Type, hides_waiting)},
    {"a call that is never left has hung", offsetof(Type, always_left)},
};

static const struct {
    const char *text;
    size_t flag; /* in Trace */
} TRACE_FLAGS[] = {
    {"each process has its own clock", offsetof(Trace, separate_clocks)},
    {"the clocks of hosts may differ a little", offsetof(Trace, loose_clocks)},
    {"collectives run on helper threads and streams", offsetof(Trace, offloads)},
    {"MPI calls are not recorded one by one", offsetof(Trace, calls_summed)},
    {"short bursts of computing are not recorded", offsetof(Trace, lacks_bursts)},
    {NO_THREAD_WAITS, offsetof(Trace, lacks_thread_waits)},
};

static const char *const ROLES[] = {
    [ROLE_NONE] = "none",
    [ROLE_COMPUTE] = "compute",
    [ROLE_IDLE] = "idle",
    [ROLE_UNOBSERVED] = "unobserved",
    [ROLE_POLLING] = "polling",
    [ROLE_SUMMED_MPI] = "summed",
    [ROLE_COPY] = "copy",
    [ROLE_DEVICE_EXCHANGE] = "device-exchange",
    [ROLE_MPI] = "mpi",
    [ROLE_INIT] = "init",
    [ROLE_FINALIZE] = "finalize",
    [ROLE_NEW_COMMUNICATOR] = "new-communicator",
    [ROLE_ONE_SIDED] = "one-sided",
    [ROLE_SHARED_FILE] = "shared-file",
    [ROLE_SEND] = "send",
    [ROLE_RECEIVE] = "receive",
    [ROLE_EXCHANGE] = "exchange",
    [ROLE_POST_SEND] = "post-send",
    [ROLE_POST_RECEIVE] = "post-receive",
    [ROLE_START] = "start",
    [ROLE_PROBE] = "probe",
    [ROLE_TEST] = "test",
    [ROLE_WAIT] = "wait",
    [ROLE_ALL_TO_ALL] = "all-to-all",
    [ROLE_NEIGHBOURS] = "neighbours",
    [ROLE_SCAN] = "scan",
    [ROLE_FROM_ROOT] = "from-root",
    [ROLE_TO_ROOT] = "to-root",
};

static const char *const STEPS[] = {
    [STEP_NONE] = "none",
    [STEP_FORK] = "fork",
    [STEP_JOIN] = "join",
    [STEP_BODY] = "body",
    [STEP_END_BODY] = "end-body",
    [STEP_BARRIER] = "barrier",
    [STEP_LOOP_END] = "loop-end",
    [STEP_OTHER_WAIT] = "other-wait",
    [STEP_OTHER] = "other",
    [STEP_LEAVE] = "leave",
    [STEP_LOCK_REQUEST] = "lock-request",
    [STEP_LOCK_TAKEN] = "lock-taken",
    [STEP_LOCK_RELEASE] = "lock-release",
    [STEP_LOCK_NAME] = "lock-name",
};

static const char *const DUTIES[] = {
    [DUTY_UNKNOWN] = "", [DUTY_WORKER] = " worker", [DUTY_HELPER] = " helper"};

static bool has_flag(const Trace *trace, size_t index)
{
    EACH (type, trace->types)
        if (type->kind == KIND_STATE && ((const bool *)type)[FLAGS[index].flag])
            return true;
    return false;
}

void meaning_note_add_line(Buffer *out, const char *start, Text rest)
{
    buffer_string(out, start);
    spell_harmless(out, rest);
    buffer_byte(out, '\n');
}

void meaning_note_write_trace(const Trace *trace, Buffer *out)
{
    Text producer = meaning_note_producer(trace);
    producer = producer.size ? producer : trace_fact(trace, "Producer");
    if (producer.size)
        meaning_note_add_line(out, NOTE_PREFIX PRODUCER, producer);
    for (size_t i = 0; i < COUNT(TRACE_FLAGS); i++)
        if (((const bool *)trace)[TRACE_FLAGS[i].flag])
            meaning_note_add_line(out, NOTE_PREFIX, text_of(TRACE_FLAGS[i].text));
    if (trace_absent_ranks(trace))
        meaning_note_add_line(out, NOTE_PREFIX ABSENT, text_of(trace_absent_ranks(trace)));
    Text lineup = trace_fact(trace, FACT_OF_COLLECTIVES);
    if (lineup.size)
        meaning_note_add_line(out, NOTE_PREFIX LINEUP, lineup);
    for (size_t i = 0; i < COUNT(FLAGS); i++)
        if (has_flag(trace, i))
            meaning_note_add_line(out, NOTE_PREFIX, text_of(FLAGS[i].text));
}

void meaning_note_write_main_part(const Trace *trace, Window main, Time origin, Buffer *out)
{
    if (main.from >= main.to)
        return;
    buffer_string(out, NOTE_PREFIX MAIN_PART);
    number_add_decimal(out, (Decimal){(Wide)main.from - origin, trace->decimals});
    buffer_byte(out, ' ');
    number_add_decimal(out, (Decimal){(Wide)main.to - origin, trace->decimals});
    buffer_byte(out, '\n');
}

void meaning_note_write_no_steps(const Trace *trace, Buffer *out)
{
    EACH (event, trace->thread_events) {
        if (trace_type(trace, event->type)->used) {
            buffer_string(out, NOTE_PREFIX NO_THREAD_WAITS "\n");
            return;
        }
    }
}

void meaning_note_write_cpus(const Trace *trace, Buffer *out)
{
    if (trace_may_share_cpus(trace))
        buffer_format(out, NOTE_PREFIX CPUS "%llu\n", (unsigned long long)trace->cpus);
}

void meaning_note_write_logical_times(const Trace *trace, Buffer *out)
{
    if (trace_has_logical_times(trace))
        buffer_string(out, NOTE_PREFIX LOGICAL "\n");
}

void meaning_note_write_step(const ThreadEvent *event, int64_t number, Buffer *out)
{
    buffer_format(out, NOTE_PREFIX STEP "%s: type %lld values %llu-%llu\n", STEPS[event->step],
                  (long long)number, (unsigned long long)event->first,
                  (unsigned long long)event->last);
}

bool meaning_note_is_needed(const Trace *trace, Name name, Role assumed)
{
    const NameInfo *info = trace_name_info(trace, name);
    return info->role != assumed || info->is_iteration;
}

void meaning_note_write_role(const Trace *trace, Name name, Text subject, Buffer *out)
{
    const NameInfo *info = trace_name_info(trace, name);
    Role role = info->role;
    const char *word = ROLES[role] ? ROLES[role] : ROLES[role > ROLE_MPI ? ROLE_MPI : ROLE_NONE];
    buffer_format(out, NOTE_PREFIX ROLE "%s%s%s%s", word, info->traits & TRAIT_SPARSE ? SPARSE : "",
                  info->reduces ? REDUCES : "", info->is_iteration ? ITERATION : "");
    meaning_note_add_line(out, ": ", subject);
}

void meaning_note_write_lane(const LaneMeaning *lane, Buffer *out)
{
    if (!lane->has_rank && !lane->has_life && !lane->is_destroyed && !lane->duty &&
        !lane->application && !lane->device.size)
        return;
    buffer_format(out, NOTE_PREFIX LANE "%u:%s", lane->id, DUTIES[lane->duty]);
    if (lane->has_rank && lane->rank == NO_RANK)
        buffer_string(out, " rank none");
    else if (lane->has_rank)
        buffer_format(out, " rank %d", lane->rank);
    if (lane->application)
        buffer_format(out, " application %u", lane->application);
    if (lane->has_life)
        buffer_format(out, " lives %.*s %.*s", WHOLE(lane->from), WHOLE(lane->to));
    buffer_string(out, lane->is_destroyed ? DESTROYED : "");
    meaning_note_add_line(out, lane->device.size ? " device " : "", lane->device);
}

bool meaning_note_is(Text comment)
{
    return text_starts(comment, NOTE_PREFIX);
}

bool meaning_note_take(const Fact *original, const char *start, Text *rest)
{
    *rest = original->text;
    return strcmp(original->title, "comment") == 0 && text_take(rest, NOTE_PREFIX) &&
           text_take(rest, start);
}

static Text first_note(const Trace *trace, const char *start)
{
    Text rest;
    EACH (original, trace->originals)
        if (meaning_note_take(original, start, &rest))
            return rest;
    return TEXT("");
}

bool meaning_note_has_lanes(const Trace *trace)
{
    return first_note(trace, LANE).size;
}

Text meaning_note_producer(const Trace *trace)
{
    return first_note(trace, PRODUCER);
}

bool meaning_note_has_logical_times(const Trace *trace)
{
    Text rest;
    EACH (original, trace->originals)
        if (meaning_note_take(original, LOGICAL, &rest))
            return true;
    return false;
}

bool meaning_note_read_lead(Text lead, int decimals, int64_t *shift)
{
    Decimal number;
    Wide ticks;
    bool fits = lead.size && number_take_decimal(&lead, &number) &&
                decimal_scale(number, decimals, &ticks) && ticks <= TIME_LIMIT &&
                ticks >= -TIME_LIMIT;
    *shift = fits ? -(int64_t)ticks : 0;
    return fits;
}

static void read_step(Trace *trace, Text note)
{
    Text word = text_cut(&note, ':');
    ThreadEvent event = {0};
    uint64_t number;
    if (!text_take(&note, " type ") || !number_take_unsigned(&note, &number) ||
        !text_take(&note, " values ") || !number_take_unsigned(&note, &event.first) ||
        !text_take(&note, "-") || !number_take_unsigned(&note, &event.last))
        return;
    for (ThreadStep step = 0; step < COUNT(STEPS); step++)
        event.step = text_is(word, STEPS[step]) ? step : event.step;
    for (; event.type < trace->types.count; event.type++) {
        const Type *type = &trace->types.at[event.type];
        if (type->kind == KIND_EVENT && type->number >= 0 && (uint64_t)type->number == number)
            *PUSH(trace->thread_events) = event;
    }
}

static void read_role(Trace *trace, Text note, SubjectFinder *find, void *reader)
{
    Text words = text_cut(&note, ':'), word = text_word(&(Text){words.at, words.size});
    Name name = text_take(&note, " ") ? find(reader, note) : NO_NAME;
    if (!name)
        return;
    for (Role role = 0; role < COUNT(ROLES); role++)
        if (ROLES[role] && text_is(word, ROLES[role]))
            roles_give(trace, name, role);
    NameInfo *info = &trace->names.list.at[name];
    info->traits |= text_find(words, SPARSE) ? TRAIT_SPARSE : 0;
    info->reduces |= text_find(words, REDUCES) != NULL;
    if (text_find(words, ITERATION))
        roles_mark_iteration(trace, name);
}

void meaning_note_apply(Trace *trace, SubjectFinder *find, void *reader)
{
    bool flags[COUNT(FLAGS)] = {0};
    Text note;
    uint64_t cpus;
    EACH (original, trace->originals) {
        if (!meaning_note_take(original, "", &note))
            continue;
        for (size_t i = 0; i < COUNT(TRACE_FLAGS); i++)
            ((bool *)trace)[TRACE_FLAGS[i].flag] |= text_is(note, TRACE_FLAGS[i].text);
        for (size_t i = 0; i < COUNT(FLAGS); i++)
            flags[i] |= text_is(note, FLAGS[i].text);
        if (text_take(&note, ROLE))
            read_role(trace, note, find, reader);
        else if (text_take(&note, STEP))
            read_step(trace, note);
        else if (text_take(&note, ABSENT))
            problems_add(&trace->problems, PROBLEM_ABSENT_RANK, NO_PLACE, "%.*s", WHOLE(note));
        else if (text_take(&note, CPUS) && number_take_unsigned(&note, &cpus))
            trace->cpus = cpus;
        else if (text_take(&note, LINEUP))
            trace_add_fact(trace, FACT_OF_COLLECTIVES, note);
    }
    EACH (type, trace->types)
        for (size_t i = 0; i < COUNT(FLAGS) && type->kind == KIND_STATE; i++)
            ((bool *)type)[FLAGS[i].flag] |= flags[i];
}

static bool take_time(const Trace *trace, Text *note, Time *time)
{
    Decimal number;
    Wide ticks;
    if (!text_take(note, " ") || !number_take_decimal(note, &number) ||
        !decimal_scale(number, trace->decimals - trace->unit_decimals, &ticks))
        return false;
    *time = (Time)CLAMP(ticks, trace->start, trace->end);
    return true;
}

static void read_lane(Trace *trace, Lane *lane, Text note)
{
    for (Duty duty = DUTY_WORKER; duty < COUNT(DUTIES); duty++)
        lane->duty = text_take(&note, DUTIES[duty]) ? (uint8_t)duty : lane->duty;
    uint64_t rank;
    if (text_take(&note, " rank none"))
        lane->rank = NO_RANK;
    else if (text_take(&note, " rank ") && number_take_unsigned(&note, &rank) && rank <= INT32_MAX)
        lane->rank = (int32_t)rank;
    uint64_t application;
    if (text_take(&note, " application ") && number_take_unsigned(&note, &application))
        lane->application = (uint32_t)MIN(application, LANE_LIMIT);
    Time from, to;
    if (text_take(&note, " lives") && take_time(trace, &note, &from) &&
        take_time(trace, &note, &to)) {
        /* What is made from its events must not end before they do. */
        EACH (entry, lane->tracks)
            if (entry->track->rows.count)
                to = MAX(to, series_get(&entry->track->rows, entry->track->rows.count - 1, 0));
        lane->start = from;
        lane->end = MAX(from, to);
    }
    lane->destroyed |= text_take(&note, DESTROYED);
    if (text_take(&note, " device "))
        lane->device = trace_name(trace, note);
}

static void read_main_part(Trace *trace, Text note)
{
    Time edges[2];
    for (size_t i = 0; i < COUNT(edges); i++) {
        Decimal seconds;
        Wide ticks;
        if ((i && !text_take(&note, " ")) || !number_take_decimal(&note, &seconds) ||
            !decimal_scale(seconds, trace->decimals, &ticks))
            return;
        edges[i] = (Time)CLAMP(ticks, -TIME_LIMIT, TIME_LIMIT);
    }
    trace->noted_main = (Window){edges[0], edges[1]};
}

void meaning_note_apply_to_lanes(Trace *trace)
{
    read_main_part(trace, first_note(trace, MAIN_PART));
    Text note;
    uint64_t id;
    EACH (original, trace->originals)
        if (meaning_note_take(original, LANE, &note) && number_take_unsigned(&note, &id) &&
            id < trace->lanes.count && text_take(&note, ":"))
            read_lane(trace, &trace->lanes.at[id], note);
    if (meaning_note_has_lanes(trace))
        lanes_count_ranks(trace);
}
