/* The record lines that both Paraver writers share. */
#pragma once

#include "parsers/paraver/paraver.h"
#include "parsers/write/walk.h"

enum { OUTPUT_PRV, OUTPUT_PCF, OUTPUT_ROW };

/* Each of the two writers begins with this. */
typedef struct {
    Extract extract;
    Text *threads; /* by lane: ":application:task:thread" */
    int decimals;  /* of the unit that is written */
    Time origin;
} Lines;

Lines lines_new(const WriteRequest *request, int options);
void lines_free(Lines *lines);
void lines_set_thread(Lines *lines, LaneId lane, uint64_t address);
/* The header's end time and unit. */
void lines_add_end(const Lines *lines, Buffer *out);

static inline void lines_add_number(Buffer *out, Wide number)
{
    buffer_byte(out, ':');
    number_add(out, number);
}

static inline void lines_add_time(const Lines *lines, Buffer *out, Time time)
{
    int dropped = lines->extract.trace->decimals - lines->decimals;
    Wide scaled = time - lines->origin;
    if (dropped > 0 && dropped < (int)COUNT(POWER_OF_TEN))
        scaled = ((uint64_t)scaled + (uint64_t)POWER_OF_TEN[dropped] / 2) /
                 (uint64_t)POWER_OF_TEN[dropped];
    else if (RARELY(dropped))
        (void)!decimal_scale((Decimal){scaled, 0}, -dropped, &scaled);
    lines_add_number(out, scaled);
}

static inline void lines_add_object(const Lines *lines, Buffer *out, int64_t cpu, LaneId lane,
                                    Time time)
{
    lines_add_number(out, (uint64_t)cpu);
    buffer_add(out, lines->threads[lane]);
    lines_add_time(lines, out, time);
}

/* Up to and including the time. */
static inline Buffer *lines_begin(const Lines *lines, Buffer *out, char kind, int64_t cpu,
                                  LaneId lane, Time time)
{
    buffer_byte(out, kind);
    lines_add_object(lines, out, cpu, lane, time);
    return out;
}

void lines_write_state(const Lines *lines, Piece *piece, LaneId lane, int64_t cpu, Window span,
                       uint64_t state);
/* A RowWriter. */
void lines_write_message(const void *writer, Piece *piece, const Slice *slice, size_t row,
                         Time time);

/* Says what the file covers, if it is a part. `read_as` and `lanes` are as in CutSpelling. */
void lines_write_note(const Lines *lines, const LaneId *read_as, size_t lanes, Buffer *out);
