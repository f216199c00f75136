#include "parsers/otf2/read/inventory.h"

#include "base/path.h"
#include "base/sort.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

typedef struct {
    Archive *archive;
    int *errors; /* by location: an errno if its events cannot be found */
} Survey;

const char *inventory_path(const Archive *archive, const Location *location, const char *extension,
                           Buffer *path)
{
    path->count = 0;
    buffer_format(path, "%.*s/%lu%s", WHOLE(archive->stem), (unsigned long)location->id, extension);
    return buffer_terminated(path);
}

static void look_at(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Survey *survey = context;
    Location *location = &survey->archive->locations.at[item];
    Buffer path = {0};
    struct stat status;
    if (stat(inventory_path(survey->archive, location, ".evt", &path), &status) == 0)
        location->bytes = (uint64_t)status.st_size;
    else
        survey->errors[item] = errno;
    location->has_definitions =
        stat(inventory_path(survey->archive, location, ".def", &path), &status) == 0;
    buffer_free(&path);
}

static void leave_out(Trace *trace, const char *path, const char *reason, bool is_problem)
{
    *PUSH(trace->left_out) = (LeftOut){text_keep(&trace->arena, text_of(path)).at,
                                       text_keep(&trace->arena, text_of(reason)).at};
    if (is_problem)
        problems_add(&trace->problems, PROBLEM_LEFT_OUT, NO_PLACE, "%s: %s", path, reason);
}

static void add_files(Archive *archive, Location *location, int error, Buffer *path)
{
    Trace *trace = archive->trace;
    bool lacks_ids = !location->has_definitions && archive->producer->maps_ids;
    if (error || lacks_ids) {
        location->is_unread = true;
        leave_out(trace, inventory_path(archive, location, ".evt", path),
                  error ? strerror(error)
                        : "its .def file is missing, which says what its ids mean",
                  true);
        if (location->has_definitions)
            leave_out(trace, inventory_path(archive, location, ".def", path),
                      "its .evt file is missing", false);
        return;
    }
    location->file = trace_add_file(trace, inventory_path(archive, location, ".evt", path));
    if (location->has_definitions)
        trace_add_file(trace, inventory_path(archive, location, ".def", path));
}

static int by_path(const void *a, const void *b)
{
    return text_compare(text_of(*(const char *const *)a), text_of(*(const char *const *)b));
}

static bool is_of_location(const Archive *archive, Text name)
{
    uint64_t id;
    return number_take_unsigned(&name, &id) && (text_is(name, ".evt") || text_is(name, ".def")) &&
           archive_find(archive, DEFINED_LOCATION, id);
}

static void leave_out_others(Archive *archive)
{
    trace_watch(archive->trace, archive->stem.at);
    DIR *directory = opendir(archive->stem.at);
    if (!directory)
        return;
    Paths others = {0};
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !is_of_location(archive, text_of(entry->d_name)))
            *PUSH(others) =
                text_format(&archive->arena, "%s/%s", archive->stem.at, entry->d_name).at;
    closedir(directory);
    SORT(others, by_path);
    EACH (path, others) {
        bool has_events = text_ends(text_of(*path), ".evt");
        leave_out(archive->trace, *path,
                  has_events || text_ends(text_of(*path), ".def")
                      ? "the archive defines no such location"
                      : "it holds no events or definitions",
                  has_events);
        archive->trace->coverage.some_lanes |= has_events;
    }
    free((void *)others.at);
}

uint64_t inventory_begin(Archive *archive)
{
    Survey survey = {archive, NEW(int, archive->locations.count)};
    Buffer path = {0};
    uint64_t bytes = 0;
    work_each(archive->builder->work, archive->locations.count, look_at, &survey);
    for (size_t i = 0; i < archive->locations.count && !work_stopped(archive->builder->work); i++) {
        add_files(archive, &archive->locations.at[i], survey.errors[i], &path);
        bytes += archive->locations.at[i].bytes;
    }
    leave_out_others(archive);
    buffer_free(&path);
    free(survey.errors);
    return bytes;
}

/* Locations are begun in order, so the files of those that were not are the last ones. */
static void leave_out_after_stop(Archive *archive)
{
    Trace *trace = archive->trace;
    size_t read = trace->files.count;
    EACH (location, archive->locations)
        if (location->file && !location->is_begun)
            read = MIN(read, place_file(location->file));
    for (size_t i = read; i < trace->files.count; i++)
        leave_out(trace, trace->files.at[i], "loading was stopped before it", true);
    trace->files.count = read;
}

/* A process is absent if all of its locations are. */
static void mark_absent_lanes(const Archive *archive)
{
    Lane *lanes = archive->trace->lanes.at;
    for (int absent = true; absent >= 0; absent--)
        EACH (location, archive->locations)
            for (LaneId id = location->lane; location->is_unread == absent && id != NO_LANE;
                 id = lanes[id].parent)
                lanes[id].absent = absent;
}

bool inventory_end(Archive *archive)
{
    Trace *trace = archive->trace;
    bool has_all = !trace->coverage.some_lanes;
    bool are_defined = !trace->partial;
    mark_absent_lanes(archive);
    EACH (location, archive->locations) {
        Lane *lane = &trace->lanes.at[location->lane];
        has_all &= !location->is_unread && !location->is_cut;
        trace->coverage.lost_lanes |= location->is_unread;
        trace->coverage.some_lanes |= location->is_unread;
        if (!location->is_cut)
            continue;
        /* The others go on, so there is no one time until which all is known. */
        trace->partial = trace->coverage.ragged = true;
        trace->coverage.short_files = are_defined && !work_stopped(archive->builder->work);
        lane->destroyed = location->last != INT64_MIN;
        lane->end = location->last;
    }
    if (work_stopped(archive->builder->work))
        leave_out_after_stop(archive);
    return has_all;
}
