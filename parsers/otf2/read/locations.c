#include "parsers/otf2/read/locations.h"

#include "parsers/otf2/read/event_types.h"
#include "parsers/otf2/read/frames.h"
#include "parsers/otf2/read/framing.h"
#include "parsers/otf2/read/halves.h"
#include "parsers/otf2/read/inventory.h"
#include "parsers/otf2/read/metrics.h"
#include "parsers/otf2/read/notes.h"
#include "parsers/otf2/read/samples.h"
#include "parsers/otf2/read/teams.h"

typedef struct {
    Archive *archive;
    OTF2_EvtReaderCallbacks *callbacks;
    atomic_size_t next;
} Reading;

/* One thread's means. */
typedef struct {
    const Reading *reading;
    OTF2_Reader *handle;
    size_t uses;
    Buffer path;
} Opener;

static void close_handle(Opener *opener)
{
    if (opener->handle)
        OTF2_Reader_Close(opener->handle);
    opener->handle = NULL;
    opener->uses = 0;
}

/* A handle keeps the mappings of every location that it has read, and searches through them. */
static bool select_location(Opener *opener, const Location *location)
{
    enum { MOST_USES = 32 };
    if (++opener->uses > MOST_USES)
        close_handle(opener);
    if (!opener->handle) {
        opener->handle = library_open(opener->reading->archive->anchor);
        if (!opener->handle || OTF2_Reader_OpenDefFiles(opener->handle) != OTF2_SUCCESS ||
            OTF2_Reader_OpenEvtFiles(opener->handle) != OTF2_SUCCESS)
            return false;
    }
    return OTF2_Reader_SelectLocation(opener->handle, location->id) == OTF2_SUCCESS;
}

/* The library keeps their mappings of ids and their clock offsets, and applies them to the events.
 */
static bool read_definitions(Opener *opener, const Visit *visit)
{
    const Archive *archive = visit->archive;
    const Location *location = visit->location;
    const char *path = inventory_path(archive, location, ".def", &opener->path);
    if (!framing_of_definitions(path, archive->definition_chunk, &(Work){0}).is_whole)
        return false;
    OTF2_DefReader *file = OTF2_Reader_GetDefReader(opener->handle, location->id);
    uint64_t count;
    return file &&
           OTF2_Reader_ReadAllLocalDefinitions(opener->handle, file, &count) == OTF2_SUCCESS &&
           OTF2_Reader_CloseDefReader(opener->handle, file) == OTF2_SUCCESS;
}

/* Returns how many it has read. */
static uint64_t read_events(const Opener *opener, Visit *visit, uint64_t most,
                            OTF2_ErrorCode *status)
{
    enum { AT_ONCE = 512, USUAL_BYTES = 12, AT_ONCE_PER_REPORT = 64 };
    Builder *builder = visit->archive->builder;
    OTF2_Reader *handle = opener->handle;
    OTF2_EvtReader *file = OTF2_Reader_GetEvtReader(handle, visit->location->id);
    *status =
        file ? OTF2_Reader_RegisterEvtCallbacks(handle, file, opener->reading->callbacks, visit)
             : OTF2_ERROR_INVALID_DATA;
    uint64_t total = 0, unreported = visit->location->bytes;
    for (uint64_t read = AT_ONCE, round = 1; !*status && total < most && read == AT_ONCE &&
                                             !builder->failed && !work_stopped(builder->work);
         round++) {
        *status = OTF2_Reader_ReadLocalEvents(handle, file, MIN(most - total, AT_ONCE), &read);
        total += read;
        frames_store(visit);
        if (round % AT_ONCE_PER_REPORT == 0) {
            uint64_t bytes = MIN(unreported, (uint64_t)AT_ONCE * AT_ONCE_PER_REPORT * USUAL_BYTES);
            unreported -= bytes;
            builder->work->done += bytes;
        }
    }
    builder->work->done += unreported;
    if (file)
        OTF2_Reader_CloseEvtReader(handle, file);
    return total;
}

static void give_up(Visit *visit, const char *reason)
{
    visit->location->is_unread = true;
    visit_problem(visit, PROBLEM_LEFT_OUT, "no event of this location is read: %s", reason);
}

static void read_files(Opener *opener, Visit *visit)
{
    const Archive *archive = visit->archive;
    Location *location = visit->location;
    Work *work = archive->builder->work;
    Extent extent = framing_of_events(inventory_path(archive, location, ".evt", &opener->path),
                                      archive->event_chunk, work);
    if (extent.error || !select_location(opener, location)) {
        give_up(visit, extent.error ? strerror(extent.error) : "libotf2 cannot open the archive");
        close_handle(opener);
        return;
    }
    if (location->has_definitions && !read_definitions(opener, visit)) {
        give_up(visit, "its .def file is cut or damaged, which says what its ids and times mean");
        close_handle(opener);
        return;
    }
    OTF2_ErrorCode status = OTF2_SUCCESS;
    uint64_t count = extent.records ? read_events(opener, visit, extent.records, &status) : 0;
    location->is_cut = status || !extent.is_whole || work_stopped(work);
    visit->batch->line = (uint32_t)count;
    if (location->is_cut && !work_stopped(work))
        visit_problem(visit, PROBLEM_TRUNCATED, "the file is %s after %s records",
                      status ? "damaged" : "cut", units_count(count).text);
}

static void end_visit(Visit *visit)
{
    Batch *batch = visit->batch;
    Location *location = visit->location;
    if (visit->first != NEVER) {
        visit->now = MAX(visit->now, visit->flush_end);
        event_types_end_flush(visit, visit->now);
        teams_end_visit(visit);
        batch->earliest = MIN(batch->earliest, visit->first);
        batch->latest = MAX(batch->latest, visit->now);
    }
    location->last = visit->first == NEVER ? NEVER : visit->now;
    halves_end_visit(visit);
    for (TypeId type = 0; type < FIXED_TYPES; type++)
        reading_close(batch, visit->lane, type);
    buffer_free(&visit->bytes);
    buffer_free(&visit->closing);
    dict_free(&visit->totals);
}

static void read_location(Opener *opener, Location *location, Batch *batch)
{
    Archive *archive = opener->reading->archive;
    Visit visit = {.archive = archive,
                   .location = location,
                   .batch = batch,
                   .clock = archive->clock,
                   .lane = location->lane,
                   .has_attributes = archive->definitions.of[DEFINED_ATTRIBUTE].count,
                   .is_device = location->is_device,
                   .now = INT64_MAX,
                   .first = NEVER,
                   .call_entry = NEVER,
                   .lock_asked = NEVER,
                   .last_event = NEVER,
                   .flush_end = NEVER};
    location->is_begun = true;
    batch->base = location->file;
    batch->line = 0;
    halves_begin_visit(&visit);
    read_files(opener, &visit);
    end_visit(&visit);
}

static void read_some(void *context, size_t part, Batch *batch)
{
    (void)part;
    Reading *reading = context;
    Archive *archive = reading->archive;
    Opener opener = {reading};
    for (size_t next; !archive->builder->failed && !work_stopped(archive->builder->work) &&
                      (next = reading->next++) < archive->locations.count;)
        if (archive->locations.at[next].file)
            read_location(&opener, &archive->locations.at[next], batch);
    close_handle(&opener);
    buffer_free(&opener.path);
}

void locations_read(Archive *archive)
{
    Builder *builder = archive->builder;
    Reading reading = {archive, OTF2_EvtReaderCallbacks_New()};
    if (!reading.callbacks)
        memory_exhausted();
    frames_listen(reading.callbacks);
    halves_listen(reading.callbacks);
    teams_listen(reading.callbacks);
    metrics_listen(reading.callbacks);
    samples_listen(reading.callbacks);
    notes_listen(reading.callbacks);
    (void)!reading_parts(builder, NO_PLACE, MIN(builder->work->jobs, archive->locations.count),
                         read_some, &reading);
    OTF2_EvtReaderCallbacks_Delete(reading.callbacks);
}
