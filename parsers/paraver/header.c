/* The first line of a trace, the communicators after it, and the lanes that it declares. */
#include "parsers/cut_note.h"
#include "parsers/paraver/paraver.h"

/* A header may claim this many threads, and one more for each of its bytes, on trust. */
enum { TRUSTED_THREADS = 1 << 14 };

typedef struct {
    Paraver *paraver;
    Text rest;
    uint64_t nodes, threads;
    ARRAY(IdRange) node_cpus; /* empty if each node has one */
} Header;

static bool take(Header *header, const char *before, uint64_t *number)
{
    return text_take(&header->rest, before) && number_take_unsigned(&header->rest, number);
}

static bool read_resources(Header *header)
{
    Paraver *paraver = header->paraver;
    if (!take(header, ":", &header->nodes))
        return false;
    paraver->cpus = header->nodes;
    if (!text_starts(header->rest, "("))
        return true;
    paraver->cpus = 0;
    for (uint64_t cpus; take(header, header->node_cpus.count ? "," : "(", &cpus);) {
        *PUSH(header->node_cpus) = (IdRange){(uint32_t)paraver->cpus + 1, (uint32_t)cpus};
        paraver->cpus += cpus;
    }
    return text_take(&header->rest, ")");
}

static IdRange cpus_of(const Header *header, uint64_t node)
{
    if (node - 1 < header->node_cpus.count)
        return header->node_cpus.at[node - 1];
    if (node - 1 < header->nodes)
        return (IdRange){(uint32_t)node, 1};
    return (IdRange){1, (uint32_t)header->paraver->cpus};
}

static bool read_application(Header *header)
{
    Paraver *paraver = header->paraver;
    uint64_t claimed, threads, node;
    if (!number_take_unsigned(&header->rest, &claimed))
        return false;
    text_take(&header->rest, ":");
    IdRange tasks = {(uint32_t)paraver->tasks.count, 0};
    for (; take(header, tasks.count ? "," : "(", &threads); tasks.count++) {
        if (!take(header, ":", &node))
            return false;
        *PUSH(paraver->tasks) = (Task){{(uint32_t)header->threads, (uint32_t)threads},
                                       cpus_of(header, node),
                                       node <= header->nodes ? (uint32_t)node : 0};
        header->threads += MIN(threads, LANE_LIMIT + 1);
    }
    header->threads = claimed > LANE_LIMIT ? claimed : header->threads;
    *PUSH(paraver->applications) = tasks;
    return text_take(&header->rest, ")");
}

static bool read_unit(Header *header, Place place)
{
    Trace *trace = header->paraver->builder->trace;
    Text unit = {header->rest.at, 0};
    while (unit.size < header->rest.size && unit.at[unit.size] != ':')
        unit.size++;
    header->rest = text_after(header->rest, unit.size);
    trace->unit_decimals = 6;
    if (unit.size && !text_take(&unit, "_"))
        return false;
    if (unit.size && !units_time_decimals(unit, &trace->unit_decimals))
        problems_add(&trace->problems, PROBLEM_HEADER, place,
                     "unknown time unit '%.*s'; taken as microseconds", SHOWN(unit));
    const char *chosen = header->paraver->options->time_unit;
    return !chosen || units_time_decimals(text_of(chosen), &trace->unit_decimals);
}

static bool parse(Header *header, Place place, uint64_t *end)
{
    uint64_t applications;
    if (!text_skip_past(&header->rest, ")") || !text_take(&header->rest, ":"))
        return false;
    if (!number_take_unsigned(&header->rest, end))
        *end = header->rest.size && is_digit(header->rest.at[0]) ? UINT64_MAX : 0;
    if (!read_unit(header, place) || !read_resources(header) || !take(header, ":", &applications))
        return false;
    for (uint64_t i = 0; i < applications; i++)
        if (!(text_take(&header->rest, ":") || text_take(&header->rest, ",")) ||
            !read_application(header))
            return false;
    return true;
}

static int32_t rank_of(const Paraver *paraver, const uint64_t *address)
{
    if (!address[1] || address[0] - 1 >= paraver->applications.count)
        return NO_RANK;
    IdRange tasks = paraver->applications.at[address[0] - 1];
    bool free_number = address[1] <= tasks.count || address[0] == paraver->applications.count;
    return free_number ? (int32_t)(tasks.first + address[1] - 1) : NO_RANK;
}

static LaneId add_lane(Paraver *paraver, const uint64_t *address)
{
    Builder *builder = paraver->builder;
    Trace *trace = builder->trace;
    const Task *task = paraver_task(paraver, address);
    size_t position = task ? task->threads.first + address[2] - 1 : SIZE_MAX;
    LaneId id = builder_add_lane(builder, TEXT(""), NO_LANE,
                                 paraver_address(address[0], address[1], address[2]));
    Lane *lane = &trace->lanes.at[id];
    lane->label =
        position < paraver->thread_labels.count ? paraver->thread_labels.at[position] : NO_NAME;
    if (!lane->label)
        lane->label = trace_name_format(trace, "THREAD %u.%u.%u", (unsigned)address[0],
                                        (unsigned)address[1], (unsigned)address[2]);
    if (task && task->node)
        lane->node = task->node <= paraver->node_labels.count
                         ? paraver->node_labels.at[task->node - 1]
                         : trace_name_format(trace, "NODE %u", task->node);
    lane->rank = rank_of(paraver, address);
    lane->application = (uint32_t)address[0] - 1;
    builder_know_lane(builder, id);
    return id;
}

LaneId paraver_lane(Paraver *paraver, const uint64_t *address)
{
    uint64_t key = paraver_address(address[0], address[1], address[2]);
    uint64_t *id = dict_put(&paraver->ids, SPACE_LANES, KEY(key));
    if (!*id)
        *id = add_lane(paraver, address) + 1;
    return (LaneId)*id - 1;
}

static void add_declared_lanes(Paraver *paraver)
{
    for (size_t application = 0; application < paraver->applications.count; application++) {
        IdRange tasks = paraver->applications.at[application];
        for (size_t task = 0; task < tasks.count; task++)
            for (size_t thread = 0; thread < paraver->tasks.at[tasks.first + task].threads.count;
                 thread++)
                add_lane(paraver, (uint64_t[]){application + 1, task + 1, thread + 1});
    }
}

bool paraver_read_header(Paraver *paraver, Text line, Place place)
{
    Builder *builder = paraver->builder;
    const char *path = LAST(builder->trace->files);
    Header header = {.paraver = paraver, .rest = line};
    uint64_t end = 0;
    bool parsed = parse(&header, place, &end);
    free(header.node_cpus.at);
    if (header.threads > LANE_LIMIT || paraver->applications.count >> APPLICATION_BITS ||
        paraver->tasks.count > LANE_LIMIT)
        builder_fail(builder, "%s:%lu: the header declares more than the limit of %d lanes", path,
                     (unsigned long)place_line(place), LANE_LIMIT);
    else if (end > TIME_LIMIT)
        builder_fail(builder, "%s:%lu: the end time overflows the limit of 2^62 ticks", path,
                     (unsigned long)place_line(place));
    else if (!parsed)
        builder_fail(builder,
                     "%s:%lu: the header is cut or damaged at column %zu; it should look like "
                     "#Paraver (date):end_ns:1(4):1:2(1:1,1:1)",
                     path, (unsigned long)place_line(place), line.size - header.rest.size + 1);
    if (builder->failed)
        return false;
    paraver->has_header = true;
    paraver->sparse = header.threads > TRUSTED_THREADS + line.size;
    if (paraver->sparse)
        trace_add_fact(builder->trace, "Lanes", TEXT("threads that have no record are left out"));
    else
        add_declared_lanes(paraver);
    trace_keep_original(builder->trace, "header", line);
    builder_see_time(builder, 0);
    builder->stated_end = (Time)end;
    builder_know_time(builder, (Time)end);
    return true;
}

/* Extrae keeps one list of communicators for all applications, and its lines may claim any of
 * them. So a line goes to the first application that has all its tasks, if its own does not. */
static uint64_t application_with(const Paraver *paraver, uint64_t claimed, const Ids *tasks)
{
    uint32_t last = 0;
    EACH (task, *tasks)
        last = MAX(last, *task);
    if (claimed - 1 < paraver->applications.count &&
        last <= paraver->applications.at[claimed - 1].count)
        return claimed;
    EACH (application, paraver->applications)
        if (last <= application->count)
            return (uint64_t)(application - paraver->applications.at) + 1;
    return claimed;
}

static void read_members(Header *header, uint64_t claimed, Communicator *communicator)
{
    Ids tasks = {0};
    for (int64_t task; text_take(&header->rest, ":") && number_take_signed(&header->rest, &task);)
        if (task > 0 && task <= LANE_LIMIT)
            *PUSH(tasks) = (uint32_t)task;
    uint64_t application = application_with(header->paraver, claimed, &tasks);
    communicator->application = (uint32_t)application - 1;
    EACH (task, tasks) {
        int32_t rank = rank_of(header->paraver, (uint64_t[]){application, *task});
        if (rank != NO_RANK)
            *PUSH(communicator->ranks) = (uint32_t)rank;
    }
    free(tasks.at);
}

/* One more than its place in the trace's list, or 0. */
static uint64_t *place_of(Paraver *paraver, uint32_t application, uint64_t id)
{
    uint64_t key = (uint64_t)application << 32 | (id & INT32_MAX);
    return dict_put(&paraver->ids, SPACE_COMMUNICATORS, KEY(key));
}

/* Returns false unless both sides have been declared. */
static bool join_sides(Paraver *paraver, const uint64_t sides[2], Communicator *communicator)
{
    uint64_t first = *place_of(paraver, communicator->application, sides[0]),
             second = *place_of(paraver, communicator->application, sides[1]);
    const Communicator *known = paraver->builder->trace->communicators.at;
    if (!first || !second || known[first - 1].first_group || known[second - 1].first_group)
        return false;
    EACH (rank, known[first - 1].ranks)
        *PUSH(communicator->ranks) = *rank;
    communicator->first_group = communicator->ranks.count;
    EACH (rank, known[second - 1].ranks)
        *PUSH(communicator->ranks) = *rank;
    /* Extrae compares each member's own rank with the root's, which is one of the other side. */
    communicator->mirrors_roots = true;
    return true;
}

bool paraver_read_communicator(Paraver *paraver, Text line)
{
    Trace *trace = paraver->builder->trace;
    Header header = {.paraver = paraver, .rest = text_after(line, 1)};
    uint64_t application, id, sides[2], leader;
    bool between = (line.at[0] | 32) == 'i';
    if (!take(&header, ":", &application) || !take(&header, ":", &id) ||
        !take(&header, ":", &sides[0]) ||
        (between && !(take(&header, ":", &leader) && take(&header, ":", &sides[1]))))
        return false;
    trace_keep_original(trace, "communicator", line);
    Communicator communicator = {.id = (int64_t)(id & INT32_MAX),
                                 .application = (uint32_t)application - 1};
    if (!between)
        read_members(&header, application, &communicator);
    else if (!join_sides(paraver, sides, &communicator))
        return true;
    uint64_t *place = place_of(paraver, communicator.application, id);
    if (*place) {
        free(communicator.ranks.at);
        return true;
    }
    *PUSH(trace->communicators) = communicator;
    *place = trace->communicators.count;
    return true;
}

static void read_carried(Paraver *paraver, Place place)
{
    Trace *trace = paraver->builder->trace;
    Text head = buffer_text(&paraver->carried.parts[CARRIED_PRV]),
         pcf = buffer_text(&paraver->carried.parts[CARRIED_PCF]),
         row = buffer_text(&paraver->carried.parts[CARRIED_ROW]);
    if (pcf.size && !paraver->has_pcf) {
        paraver->has_pcf = true;
        paraver_read_pcf(paraver, pcf, place);
        trace_keep_original(trace, ".pcf", pcf);
    }
    if (paraver->has_header)
        return;
    if (row.size && !paraver->thread_labels.count) {
        paraver_read_row(paraver, row, place);
        trace_keep_original(trace, ".row", row);
    }
    if (!paraver_read_header(paraver, text_cut(&head, '\n'), place))
        return;
    while (head.size) {
        Text line = text_cut(&head, '\n');
        if (text_starts(line, "#"))
            paraver_read_comment(paraver, line, place);
        else if (line.size)
            (void)paraver_read_communicator(paraver, line);
    }
}

void paraver_read_comment(Paraver *paraver, Text line, Place place)
{
    Builder *builder = paraver->builder;
    if (carried_is(line)) {
        if (carried_read(&paraver->carried, line))
            read_carried(paraver, place);
        return;
    }
    if (cut_note_read(builder, line)) {
        /* A window in percent is of the cut. */
        builder_know_time(builder, builder->stated_end);
        /* Lanes are numbered as the header declares them. */
        builder->cut.lanes.count *= !paraver->sparse;
        return;
    }
    trace_keep_original(builder->trace, "comment", line);
    /* Paraver's own cutter makes its cut start at 0. */
    if (text_find(line, ":CUTTER:"))
        builder->trace->coverage.cut_before = builder->trace->coverage.cut_after = true;
}
