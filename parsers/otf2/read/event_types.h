/* The records that are read as events: of which type, and with which extra fields. */
#pragma once

#include "parsers/otf2/read/visit.h"

/* The kind, the name of its type, and its fields. Its value is the operand that matters most. */
/* clang-format off */
#define EVENT_KINDS(X) \
    X(PROGRAM_BEGIN, "Program begin", "arguments") \
    X(PROGRAM_END, "Program end", "") \
    X(MEASUREMENT, "Measurement switch", "") \
    X(FLUSH, "Flushing", "") \
    X(LONE_SEND, "Send without receive", "peer tag communicator") \
    X(LONE_RECEIVE, "Receive without send", "peer tag communicator") \
    X(CANCEL, "Request cancelled", "") \
    X(COLLECTIVE_DONE, "Collective complete", "root sent_bytes received_bytes") \
    X(COMM_CREATE, "Communicator create", "") \
    X(COMM_DESTROY, "Communicator destroy", "") \
    X(FORK, "Thread fork", "") \
    X(JOIN, "Thread join", "") \
    X(TEAM_BEGIN, "Team begin", "") \
    X(TEAM_END, "Team end", "") \
    X(CONSTRUCT, "OpenMP construct", "") \
    X(LOCK_REQUEST, "Lock request", "") \
    X(LOCK_ACQUIRE, "Lock acquire", "") \
    X(LOCK_RELEASE, "Lock release", "") \
    X(LOCK, "Lock", "") \
    X(TASK_CREATE, "Task create", "team creator") \
    X(TASK_SWITCH, "Task switch", "team creator") \
    X(TASK_COMPLETE, "Task complete", "team creator") \
    X(THREAD_CREATE, "Thread create", "") \
    X(THREAD_BEGIN, "Thread begin", "") \
    X(THREAD_WAIT, "Thread wait", "") \
    X(THREAD_END, "Thread end", "") \
    X(WINDOW_CREATE, "RMA window create", "") \
    X(WINDOW_DESTROY, "RMA window destroy", "") \
    X(RMA_COLLECTIVE_BEGIN, "RMA collective begin", "") \
    X(RMA_COLLECTIVE_END, "RMA collective end", "window sent_bytes received_bytes") \
    X(RMA_GROUP_SYNC, "RMA group sync", "window") \
    X(RMA_LOCK_REQUEST, "RMA lock request", "window peer") \
    X(RMA_LOCK_ACQUIRE, "RMA lock acquire", "window peer") \
    X(RMA_LOCK_TRY, "RMA lock try", "window peer") \
    X(RMA_LOCK_RELEASE, "RMA lock release", "window peer") \
    X(RMA_SYNC, "RMA sync", "window peer") \
    X(RMA_WAIT_CHANGE, "RMA wait for change", "") \
    X(RMA_PUT, "RMA put", "window peer request") \
    X(RMA_GET, "RMA get", "window peer request") \
    X(RMA_ATOMIC, "RMA atomic", "window peer request") \
    X(RMA_COMPLETE, "RMA complete", "window") \
    X(RMA_COMPLETE_REMOTE, "RMA complete at peer", "window") \
    X(RMA_TEST, "RMA test", "window") \
    X(IO_OPEN, "I/O open", "path") \
    X(IO_CLOSE, "I/O close", "path") \
    X(IO_DUPLICATE, "I/O duplicate", "path") \
    X(IO_SEEK, "I/O seek", "path") \
    X(IO_FLAGS, "I/O flags", "path") \
    X(IO_DELETE, "I/O delete", "path") \
    X(IO_READ, "I/O read", "path") \
    X(IO_WRITE, "I/O write", "path") \
    X(IO_FLUSH, "I/O flush", "path") \
    X(IO_ISSUED, "I/O issued", "path") \
    X(IO_TEST, "I/O test", "path") \
    X(IO_COMPLETE, "I/O complete", "path") \
    X(IO_CANCELLED, "I/O cancelled", "path") \
    X(IO_LOCK_ACQUIRE, "I/O lock acquire", "path") \
    X(IO_LOCK_RELEASE, "I/O lock release", "path") \
    X(IO_LOCK_TRY, "I/O lock try", "path")
/* clang-format on */

#define AS_ENUM(kind, name, fields) EVENT_##kind,
typedef enum { EVENT_KINDS(AS_ENUM) EVENT_KIND_COUNT } EventKind;
#undef AS_ENUM

void event_types_begin(Archive *archive);
EventType event_types_add(Trace *trace, Text name, const char *fields);

/* Begins the bytes of an event in visit->bytes. A value for each of its type's fields must follow.
 */
void event_types_open(Visit *visit, const EventType *type, uint64_t value);
/* The same for a type whose values are text. */
void event_types_open_text(Visit *visit, const EventType *type, Text value);
/* Adds a row of so many events with visit->bytes. `attributes` may be NULL. */
void event_types_close(Visit *visit, Time time, uint32_t shape, size_t count,
                       const OTF2_AttributeList *attributes);
/* A whole event at the present time, whose fields are all numbers. */
void event_types_note(Visit *visit, EventKind kind, uint64_t value, const int64_t *fields,
                      const OTF2_AttributeList *attributes);
/* Tells the end of a flush that has ended by then. */
void event_types_end_flush(Visit *visit, Time by);
