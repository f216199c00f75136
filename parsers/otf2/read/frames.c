#include "parsers/otf2/read/frames.h"

#include "load/direct.h"
#include "load/store.h"
#include "parsers/otf2/read/comms.h"
#include "parsers/otf2/read/event_types.h"
#include "parsers/otf2/read/fields.h"
#include "parsers/otf2/read/halves.h"
#include "parsers/otf2/read/regions.h"
#include "parsers/otf2/read/teams.h"

static RecordBuffer *records_of(const Visit *visit)
{
    return batch_target(visit->batch, RECORD_CHANGE, visit->lane, TYPE_REGION);
}

/* Most records are entries and exits, and a location's are in time order. So they skip the batch.
 */
static inline __attribute__((always_inline)) void add_change(Visit *visit, Operation operation,
                                                             Name name, int64_t detail, Text extras)
{
    if (RARELY(!visit->is_direct)) {
        visit_change(visit, TYPE_REGION, operation, name, detail, extras);
        return;
    }
    int64_t values[RAW_COLUMNS] = {[RAW_TIME] = visit->now,
                                   [RAW_VALUE] = name,
                                   [RAW_DETAIL] = detail,
                                   [RAW_OPERATION] = operation};
    direct_add(visit->regions, values, extras, &visit->batch->late_problems);
}

__attribute__((noinline)) static void enter_unusual(Visit *visit, const Region *region)
{
    const Location *location = visit->location;
    if (!region->is_defined)
        visit_problem(visit, PROBLEM_DEFINITION, "its region is not defined");
    if (visit->is_device)
        flag_raise(&visit->archive->run_on_device[region->place]);
    else if (region->construct)
        teams_pass_construct(visit, region->construct, true);
    if (visit->recursion)
        return;
    /* Not every tracer records teams. */
    visit->is_worker |=
        !visit->outermost_count++ && region->is_openmp && !location->is_first_thread;
    visit->outermost = region->name;
}

static inline void enter(Visit *visit, const Region *region, const OTF2_AttributeList *attributes)
{
    if (RARELY(!visit->recursion || region->construct || !region->is_defined || visit->is_device))
        enter_unusual(visit, region);
    visit->recursion += region->name == visit->outermost;
    visit->call_entry = region->is_mpi ? visit->now : NEVER;
    if (!RARELY(fields_has_attributes(visit, attributes))) {
        add_change(visit, OP_PUSH, region->name, region->site, TEXT(""));
        return;
    }
    visit->bytes.count = 0;
    fields_add_attributes(visit, KIND_STATE, attributes, &visit->bytes);
    add_change(visit, OP_PUSH, region->name, region->site, buffer_text(&visit->bytes));
}

/* The exit carries what the records inside the region have told of it. */
__attribute__((noinline)) static void leave_unusual(Visit *visit, const Region *region,
                                                    const OTF2_AttributeList *attributes)
{
    if (region->construct && !visit->is_device)
        teams_pass_construct(visit, region->construct, false);
    if (visit->posts_collective) {
        visit->is_direct = false;
        halves_post(visit, (Posting){visit->request, (int64_t)records_of(visit)->count,
                                     visit->batch->stores, POSTED_COLLECTIVE});
        visit->open_collectives++;
    }
    if (fields_has_attributes(visit, attributes))
        fields_add_attributes(visit, KIND_STATE, attributes, &visit->closing);
    add_change(visit, OP_LEAVE, region->name, -visit->collective, buffer_text(&visit->closing));
    visit->closing.count = 0;
    visit->collective = 0;
    visit->posts_collective = false;
}

static inline void leave(Visit *visit, const Region *region, const OTF2_AttributeList *attributes)
{
    visit->recursion -= visit->recursion && region->name == visit->outermost;
    visit->call_entry = NEVER;
    if (RARELY(visit->closing.count || visit->posts_collective || region->construct ||
               fields_has_attributes(visit, attributes)))
        leave_unusual(visit, region, attributes);
    else
        add_change(visit, OP_LEAVE, region->name, 0, TEXT(""));
}

HOT static OTF2_CallbackCode on_enter(EVENT_HEAD, OTF2_RegionRef region)
{
    BEGIN_EVENT();
    enter(visit, regions_find(visit->archive, region), attributes);
    return OTF2_CALLBACK_SUCCESS;
}

HOT static OTF2_CallbackCode on_leave(EVENT_HEAD, OTF2_RegionRef region)
{
    BEGIN_EVENT();
    leave(visit, regions_find(visit->archive, region), attributes);
    return OTF2_CALLBACK_SUCCESS;
}

/* A tracer that unwinds the stack names a calling context in place of a region. */
static OTF2_RegionRef region_in(const Visit *visit, OTF2_CallingContextRef id)
{
    const Definition *defined = archive_find(visit->archive, DEFINED_CONTEXT, id);
    return defined ? defined->context.region : OTF2_UNDEFINED_REGION;
}

static OTF2_CallbackCode on_context_enter(EVENT_HEAD, OTF2_CallingContextRef id, uint32_t unwound)
{
    (void)unwound;
    return on_enter(location_id, stamp, position, context, attributes, region_in(context, id));
}

static OTF2_CallbackCode on_context_leave(EVENT_HEAD, OTF2_CallingContextRef id)
{
    return on_leave(location_id, stamp, position, context, attributes, region_in(context, id));
}

/* Returns the detail of the call's state, or 0, and sets the world rank of the root. */
static int64_t describe_collective(Visit *visit, OTF2_CommRef id, uint32_t root, int32_t *root_rank)
{
    int32_t own = visit->location->rank;
    Comm *comm = id == OTF2_UNDEFINED_COMM ? NULL : halves_comm(visit, id);
    *root_rank = NO_RANK;
    if (!comm)
        return 0;
    comms_use(comm, own);
    if (root == OTF2_COLLECTIVE_ROOT_SELF)
        *root_rank = own;
    else if (root < OTF2_COLLECTIVE_ROOT_THIS_GROUP)
        *root_rank = comms_peer(visit->archive, comm, own, root);
    return 2 * ((int64_t)id + 1) + (*root_rank == own && own != NO_RANK);
}

static OTF2_CallbackCode on_collective_end(EVENT_HEAD, OTF2_CollectiveOp operation,
                                           OTF2_CommRef comm, uint32_t root, uint64_t sent,
                                           uint64_t received)
{
    (void)operation;
    BEGIN_EVENT();
    const Archive *archive = visit->archive;
    int32_t rank;
    /* One that is in no call would give its fields to some other region. */
    if (!visit->recursion)
        return OTF2_CALLBACK_SUCCESS;
    visit->collective = describe_collective(visit, comm, root, &rank);
    visit->closing.count = 0;
    fields_open(archive, KIND_STATE, archive->collective_fields[rank != NO_RANK], &visit->closing);
    if (rank != NO_RANK)
        fields_add_number(&visit->closing, rank);
    fields_add_number(&visit->closing, sent);
    fields_add_number(&visit->closing, received);
    halves_keep_attributes(visit, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_collective_request(EVENT_HEAD, uint64_t request)
{
    BEGIN_EVENT();
    visit->posts_collective = true;
    visit->request = request;
    return OTF2_CALLBACK_SUCCESS;
}

/* The call that posted it is long over, but its exit is still in the batch. */
static OTF2_CallbackCode on_collective_complete(EVENT_HEAD, OTF2_CollectiveOp operation,
                                                OTF2_CommRef comm, uint32_t root, uint64_t sent,
                                                uint64_t received, uint64_t request)
{
    (void)operation;
    BEGIN_EVENT();
    int32_t rank;
    int64_t detail = describe_collective(visit, comm, root, &rank);
    Posting posting = postings_take(&visit->postings, request);
    if (posting.kind == POSTED_COLLECTIVE && posting.line == visit->batch->stores) {
        ((Record *)(records_of(visit)->at + posting.value))->values[RAW_DETAIL] = -detail;
        visit->open_collectives--;
    }
    event_types_note(visit, EVENT_COLLECTIVE_DONE, comm,
                     (int64_t[]){rank, (int64_t)sent, (int64_t)received}, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

void frames_listen(OTF2_EvtReaderCallbacks *callbacks)
{
    ON_EVENT(callbacks, Enter, on_enter);
    ON_EVENT(callbacks, Leave, on_leave);
    ON_EVENT(callbacks, CallingContextEnter, on_context_enter);
    ON_EVENT(callbacks, CallingContextLeave, on_context_leave);
    ON_EVENT(callbacks, MpiCollectiveEnd, on_collective_end);
    ON_EVENT(callbacks, NonBlockingCollectiveRequest, on_collective_request);
    ON_EVENT(callbacks, NonBlockingCollectiveComplete, on_collective_complete);
}

/* A program may always have some collective open, so this waits only so long. Those that are open
 * then keep no communicator. */
void frames_store(Visit *visit)
{
    enum { MOST_HELD_WORDS = 4 << 20 };
    if (visit->open_collectives && records_of(visit)->count < MOST_HELD_WORDS)
        return;
    visit->open_collectives = 0;
    reading_store(visit->batch);
    if (!visit->regions && visit->outermost_count)
        visit->regions = store_draft(visit->batch, visit->lane, TYPE_REGION);
    visit->is_direct = visit->regions && visit->regions->direct;
}
