#include "parsers/otf2/read/notes.h"

#include "base/varint.h"
#include "parsers/otf2/read/event_types.h"
#include "parsers/otf2/read/fields.h"

/* The library dictates the callbacks' parameters, and we need only some. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

/* Parameters of one name are one type. */
void notes_begin(Archive *archive)
{
    const DefinitionList *defined = &archive->definitions.of[DEFINED_PARAMETER];
    Dict first = {0};
    for (size_t is_text = 0; is_text < 2; is_text++) {
        EventType *types = archive_array(archive, defined->count, sizeof *types);
        for (size_t place = 0; place < defined->count; place++) {
            Text name = archive_string(archive, defined->at[place].name);
            uint64_t *known = dict_put(&first, (uint32_t)is_text, name);
            types[place] =
                *known ? types[*known - 1]
                       : event_types_add(archive->trace, name.size ? name : TEXT("Parameter"), "");
            *known = place + 1;
            archive->trace->types.at[types[place].type].meaning =
                is_text ? MEANING_TEXT : MEANING_VALUE;
        }
        archive->parameters[is_text] = types;
    }
    dict_free(&first);
}

static const EventType *find_parameter(Visit *visit, OTF2_ParameterRef id, bool is_text)
{
    const Archive *archive = visit->archive;
    const Definition *defined = archive_find(archive, DEFINED_PARAMETER, id);
    if (defined)
        return &archive->parameters[is_text][archive_place(archive, DEFINED_PARAMETER, defined)];
    visit_problem(visit, PROBLEM_DEFINITION, "parameter %u is not defined", id);
    return NULL;
}

static OTF2_CallbackCode add_number(Visit *visit, const EventType *type, Wide value,
                                    const OTF2_AttributeList *attributes)
{
    if (type) {
        event_types_open(visit, type, (uint64_t)value);
        event_types_close(visit, visit->now, type->shapes[value < 0], 1, attributes);
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_signed(EVENT_HEAD, OTF2_ParameterRef id, int64_t value)
{
    BEGIN_EVENT();
    return add_number(visit, find_parameter(visit, id, false), value, attributes);
}

static OTF2_CallbackCode on_unsigned(EVENT_HEAD, OTF2_ParameterRef id, uint64_t value)
{
    BEGIN_EVENT();
    return add_number(visit, find_parameter(visit, id, false), value, attributes);
}

static OTF2_CallbackCode on_string(EVENT_HEAD, OTF2_ParameterRef id, OTF2_StringRef value)
{
    BEGIN_EVENT();
    const EventType *type = find_parameter(visit, id, true);
    if (type) {
        event_types_open_text(visit, type, archive_string(visit->archive, value));
        event_types_close(visit, visit->now, type->shapes[0], 1, attributes);
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_program_begin(EVENT_HEAD, OTF2_StringRef name, uint32_t count,
                                          const OTF2_StringRef *arguments)
{
    BEGIN_EVENT();
    const EventType *type = &visit->archive->events[EVENT_PROGRAM_BEGIN];
    Buffer line = {0};
    for (uint32_t i = 0; i < count; i++)
        buffer_format(&line, "%s%s", i ? " " : "", archive_string(visit->archive, arguments[i]).at);
    event_types_open_text(visit, type, archive_string(visit->archive, name));
    varint_add_text(&visit->bytes, buffer_text(&line));
    event_types_close(visit, visit->now, type->shapes[0], 1, attributes);
    buffer_free(&line);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_program_end(EVENT_HEAD, int64_t status)
{
    BEGIN_EVENT();
    return add_number(visit, &visit->archive->events[EVENT_PROGRAM_END],
                      status == OTF2_UNDEFINED_INT64 ? 0 : status, attributes);
}

static OTF2_CallbackCode on_measurement(EVENT_HEAD, OTF2_MeasurementMode mode)
{
    BEGIN_EVENT();
    bool is_on = mode == OTF2_MEASUREMENT_ON;
    flag_raise(&visit->archive->used_types[TYPE_MEASUREMENT]);
    visit_change(visit, TYPE_MEASUREMENT, is_on ? OP_RESET : OP_SET, visit->archive->tracing_off, 0,
                 TEXT(""));
    event_types_note(visit, EVENT_MEASUREMENT, is_on, NULL, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

/* The record that has filled the buffer comes after this one, and still has the time before. */
static OTF2_CallbackCode on_flush(EVENT_HEAD, OTF2_TimeStamp stop)
{
    BEGIN_EVENT();
    Time end;
    event_types_note(visit, EVENT_FLUSH, 1, NULL, attributes);
    visit->flush_end = clock_time(&visit->clock, stop, &end) ? MAX(end, visit->now) : visit->now;
    return OTF2_CALLBACK_SUCCESS;
}

/* On a stream, these records are all that tells of a copy. */
static void note_transfer(Visit *visit, EventKind kind, uint64_t bytes)
{
    const Archive *archive = visit->archive;
    if (kind == EVENT_RMA_COMPLETE) {
        visit_change(visit, TYPE_TRANSFER, OP_RESET, NO_NAME, 0, TEXT(""));
    } else if (kind == EVENT_RMA_PUT || kind == EVENT_RMA_GET) {
        flag_raise(&archive->used_types[TYPE_TRANSFER]);
        visit->bytes.count = 0;
        fields_open(archive, KIND_STATE, archive->transfer_fields, &visit->bytes);
        fields_add_number(&visit->bytes, bytes);
        visit_change(visit, TYPE_TRANSFER, OP_SET, archive->transfer, 0,
                     buffer_text(&visit->bytes));
    }
}

static OTF2_CallbackCode add_plain(Visit *visit, EventKind kind, uint64_t value,
                                   const int64_t *fields, const OTF2_AttributeList *attributes)
{
    if (visit->is_device)
        note_transfer(visit, kind, value);
    event_types_note(visit, kind, value, fields, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

/* `path` is the id of a handle, but for a file that is deleted. */
static OTF2_CallbackCode add_io(Visit *visit, EventKind kind, uint64_t value, const int64_t *path,
                                const OTF2_AttributeList *attributes)
{
    const Archive *archive = visit->archive;
    uint64_t id = (uint64_t)*path;
    const Definition *handle =
        kind == EVENT_IO_DELETE ? NULL : archive_find(archive, DEFINED_IO_HANDLE, id);
    Text name =
        handle || kind == EVENT_IO_DELETE
            ? definitions_name(&archive->definitions, DEFINED_IO_FILE, handle ? handle->file : id)
            : TEXT("");
    event_types_open(visit, &archive->events[kind], value);
    varint_add_text(&visit->bytes,
                    name.size || !handle ? name : archive_string(archive, handle->name));
    event_types_close(visit, visit->now, archive->events[kind].shapes[0], 1, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static EventKind operation_kind(OTF2_IoOperationMode mode)
{
    return mode == OTF2_IO_OPERATION_MODE_READ    ? EVENT_IO_READ
           : mode == OTF2_IO_OPERATION_MODE_WRITE ? EVENT_IO_WRITE
                                                  : EVENT_IO_FLUSH;
}

/* The library's name for the record; the function that adds it, and its kind and value; its fields;
 * and then its operands. */
/* clang-format off */
#define PLAIN_RECORDS(X) \
    X(CommCreate, add_plain, EVENT_COMM_CREATE, comm, (0), uint32_t comm) \
    X(CommDestroy, add_plain, EVENT_COMM_DESTROY, comm, (0), uint32_t comm) \
    X(ThreadTaskCreate, add_plain, EVENT_TASK_CREATE, task, (team, by), uint32_t team, uint32_t by, uint32_t task) \
    X(ThreadTaskSwitch, add_plain, EVENT_TASK_SWITCH, task, (team, by), uint32_t team, uint32_t by, uint32_t task) \
    X(ThreadTaskComplete, add_plain, EVENT_TASK_COMPLETE, task, (team, by), uint32_t team, uint32_t by, uint32_t task) \
    X(OmpTaskCreate, add_plain, EVENT_TASK_CREATE, task, (0, 0), uint64_t task) \
    X(OmpTaskSwitch, add_plain, EVENT_TASK_SWITCH, task, (0, 0), uint64_t task) \
    X(OmpTaskComplete, add_plain, EVENT_TASK_COMPLETE, task, (0, 0), uint64_t task) \
    X(ThreadCreate, add_plain, EVENT_THREAD_CREATE, number, (0), uint32_t threads, uint64_t number) \
    X(ThreadBegin, add_plain, EVENT_THREAD_BEGIN, number, (0), uint32_t threads, uint64_t number) \
    X(ThreadWait, add_plain, EVENT_THREAD_WAIT, number, (0), uint32_t threads, uint64_t number) \
    X(ThreadEnd, add_plain, EVENT_THREAD_END, number, (0), uint32_t threads, uint64_t number) \
    X(RmaWinCreate, add_plain, EVENT_WINDOW_CREATE, window, (0), uint32_t window) \
    X(RmaWinDestroy, add_plain, EVENT_WINDOW_DESTROY, window, (0), uint32_t window) \
    X(RmaCollectiveEnd, add_plain, EVENT_RMA_COLLECTIVE_END, operation, (window, (int64_t)sent, (int64_t)received), uint8_t operation, uint32_t level, uint32_t window, uint32_t root, uint64_t sent, uint64_t received) \
    X(RmaGroupSync, add_plain, EVENT_RMA_GROUP_SYNC, group, (window), uint32_t level, uint32_t window, uint32_t group) \
    X(RmaRequestLock, add_plain, EVENT_RMA_LOCK_REQUEST, lock, (window, (int32_t)peer), uint32_t window, uint32_t peer, uint64_t lock, uint8_t type) \
    X(RmaAcquireLock, add_plain, EVENT_RMA_LOCK_ACQUIRE, lock, (window, (int32_t)peer), uint32_t window, uint32_t peer, uint64_t lock, uint8_t type) \
    X(RmaTryLock, add_plain, EVENT_RMA_LOCK_TRY, lock, (window, (int32_t)peer), uint32_t window, uint32_t peer, uint64_t lock, uint8_t type) \
    X(RmaReleaseLock, add_plain, EVENT_RMA_LOCK_RELEASE, lock, (window, (int32_t)peer), uint32_t window, uint32_t peer, uint64_t lock) \
    X(RmaSync, add_plain, EVENT_RMA_SYNC, type, (window, (int32_t)peer), uint32_t window, uint32_t peer, uint8_t type) \
    X(RmaWaitChange, add_plain, EVENT_RMA_WAIT_CHANGE, window, (0), uint32_t window) \
    X(RmaPut, add_plain, EVENT_RMA_PUT, bytes, (window, peer, (int64_t)request), uint32_t window, uint32_t peer, uint64_t bytes, uint64_t request) \
    X(RmaGet, add_plain, EVENT_RMA_GET, bytes, (window, peer, (int64_t)request), uint32_t window, uint32_t peer, uint64_t bytes, uint64_t request) \
    X(RmaAtomic, add_plain, EVENT_RMA_ATOMIC, sent + received, (window, peer, (int64_t)request), uint32_t window, uint32_t peer, uint8_t type, uint64_t sent, uint64_t received, uint64_t request) \
    X(RmaOpCompleteBlocking, add_plain, EVENT_RMA_COMPLETE, request, (window), uint32_t window, uint64_t request) \
    X(RmaOpCompleteNonBlocking, add_plain, EVENT_RMA_COMPLETE, request, (window), uint32_t window, uint64_t request) \
    X(RmaOpCompleteRemote, add_plain, EVENT_RMA_COMPLETE_REMOTE, request, (window), uint32_t window, uint64_t request) \
    X(RmaOpTest, add_plain, EVENT_RMA_TEST, request, (window), uint32_t window, uint64_t request) \
    X(IoCreateHandle, add_io, EVENT_IO_OPEN, handle, (handle), uint32_t handle, uint8_t mode, uint32_t creation, uint32_t flags) \
    X(IoDestroyHandle, add_io, EVENT_IO_CLOSE, handle, (handle), uint32_t handle) \
    X(IoDuplicateHandle, add_io, EVENT_IO_DUPLICATE, copy, (handle), uint32_t handle, uint32_t copy, uint32_t flags) \
    X(IoSeek, add_io, EVENT_IO_SEEK, offset, (handle), uint32_t handle, int64_t asked, uint8_t whence, uint64_t offset) \
    X(IoChangeStatusFlags, add_io, EVENT_IO_FLAGS, flags, (handle), uint32_t handle, uint32_t flags) \
    X(IoDeleteFile, add_io, EVENT_IO_DELETE, file, (file), uint8_t paradigm, uint32_t file) \
    X(IoOperationBegin, add_io, operation_kind(mode), bytes, (handle), uint32_t handle, uint8_t mode, uint32_t flags, uint64_t bytes, uint64_t request) \
    X(IoOperationIssued, add_io, EVENT_IO_ISSUED, request, (handle), uint32_t handle, uint64_t request) \
    X(IoOperationTest, add_io, EVENT_IO_TEST, request, (handle), uint32_t handle, uint64_t request) \
    X(IoOperationComplete, add_io, EVENT_IO_COMPLETE, bytes, (handle), uint32_t handle, uint64_t bytes, uint64_t request) \
    X(IoOperationCancelled, add_io, EVENT_IO_CANCELLED, request, (handle), uint32_t handle, uint64_t request) \
    X(IoAcquireLock, add_io, EVENT_IO_LOCK_ACQUIRE, type, (handle), uint32_t handle, uint8_t type) \
    X(IoReleaseLock, add_io, EVENT_IO_LOCK_RELEASE, type, (handle), uint32_t handle, uint8_t type) \
    X(IoTryLock, add_io, EVENT_IO_LOCK_TRY, type, (handle), uint32_t handle, uint8_t type)
/* clang-format on */

#define LISTED(...) __VA_ARGS__
#define AS_CALLBACK(record, add, kind, value, fields, ...) \
    static OTF2_CallbackCode on_##record(EVENT_HEAD, __VA_ARGS__) \
    { \
        BEGIN_EVENT(); \
        return add(visit, kind, value, (const int64_t[]){LISTED fields}, attributes); \
    }

PLAIN_RECORDS(AS_CALLBACK)

static OTF2_CallbackCode on_rma_collective_begin(EVENT_HEAD)
{
    BEGIN_EVENT();
    return add_plain(visit, EVENT_RMA_COLLECTIVE_BEGIN, 0, NULL, attributes);
}

static OTF2_CallbackCode on_unknown(EVENT_HEAD)
{
    BEGIN_EVENT();
    visit_problem(visit, PROBLEM_UNKNOWN_RECORD,
                  "libotf2 " OTF2_VERSION " does not know this record; it is left out");
    return OTF2_CALLBACK_SUCCESS;
}

/* NOLINTEND(misc-unused-parameters) */

void notes_listen(OTF2_EvtReaderCallbacks *callbacks)
{
#define AS_LISTENING(record, ...) ON_EVENT(callbacks, record, on_##record);
    PLAIN_RECORDS(AS_LISTENING)
    ON_EVENT(callbacks, RmaCollectiveBegin, on_rma_collective_begin);
    ON_EVENT(callbacks, ParameterInt, on_signed);
    ON_EVENT(callbacks, ParameterUnsignedInt, on_unsigned);
    ON_EVENT(callbacks, ParameterString, on_string);
    ON_EVENT(callbacks, ProgramBegin, on_program_begin);
    ON_EVENT(callbacks, ProgramEnd, on_program_end);
    ON_EVENT(callbacks, MeasurementOnOff, on_measurement);
    ON_EVENT(callbacks, BufferFlush, on_flush);
    ON_EVENT(callbacks, Unknown, on_unknown);
}
