/* The Paraver writer's parts. A Paraver trace is cut; any other is translated. */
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
} Records;

Records records_new(const WriteRequest *request, int options);
void records_free(Records *records);
void records_set_thread(Records *records, LaneId lane, uint64_t address);
/* The header's end time and unit. */
void records_add_end(const Records *records, Buffer *out);

static inline void records_add_number(Buffer *out, Wide number)
{
    buffer_byte(out, ':');
    number_add(out, number);
}

static inline void records_add_time(const Records *records, Buffer *out, Time time)
{
    int dropped = records->extract.trace->decimals - records->decimals;
    Wide scaled = time - records->origin;
    if (dropped > 0 && dropped < (int)COUNT(POWER_OF_TEN))
        scaled = ((uint64_t)scaled + (uint64_t)POWER_OF_TEN[dropped] / 2) /
                 (uint64_t)POWER_OF_TEN[dropped];
    else if (RARELY(dropped))
        (void)!decimal_scale((Decimal){scaled, 0}, -dropped, &scaled);
    records_add_number(out, scaled);
}

static inline void records_add_object(const Records *records, Buffer *out, int64_t cpu, LaneId lane,
                                      Time time)
{
    records_add_number(out, (uint64_t)cpu);
    buffer_add(out, records->threads[lane]);
    records_add_time(records, out, time);
}

/* Up to and including the time. */
static inline Buffer *records_begin(const Records *records, Buffer *out, char kind, int64_t cpu,
                                    LaneId lane, Time time)
{
    buffer_byte(out, kind);
    records_add_object(records, out, cpu, lane, time);
    return out;
}

void records_write_state(const Records *records, Piece *piece, LaneId lane, int64_t cpu,
                         Window span, uint64_t state);
/* A RowWriter. */
void records_write_message(const void *writer, Piece *piece, const Strand *strand, size_t row,
                           Time time);

/* Says what the file covers, if it is a part. `read_as` and `lanes` are as in CutSpelling. */
void records_write_note(const Records *records, const LaneId *read_as, size_t lanes, Buffer *out);

/* The interval between two counter readings that an end of the window falls in. */
typedef struct {
    Time since, time;
    size_t row; /* the first with the later reading, or NO_ROW if there is none */
} Straddle;

Straddle straddle_at(const Trace *trace, const Track *track, Time edge);
/* Gives the current event's value in the cut. Returns false if it does not belong there. */
bool straddle_share(const Straddle *straddle, Window window, const Track *track, size_t row,
                    const Events *events, Wide *value);
/* Adds readings at the window's end, for the time since the last ones. */
void straddle_close(const Records *records, const Track *track, Buffer *out);

/* The event lines that enter, at the window's start, what is under way on a lane, and those that
 * leave it at the window's end. */
typedef struct {
    Buffer opening, closing;
    Straddle first; /* at the window's start */
} Seams;

/* How long the values of each type last, for seams_find. The caller frees it. */
uint8_t *seams_lives(const Extract *extract);
void seams_find(const Records *records, const uint8_t *lives, LaneId lane, Seams *seams);

void paraver_write_cut(const WriteRequest *request, Output *outputs);
void paraver_write_translation(const WriteRequest *request, Output *outputs);

/* The numbers that stand for another format's names. */
typedef struct {
    uint32_t table;
    uint64_t number;
    Text text;
} LegendEntry;

typedef struct {
    const Extract *extract;
    TypeId asked;
    uint32_t *states; /* by name: its number, plus one */
    uint32_t next_state;
    bool has_running;
    uint32_t *value_counts; /* by type */
    int *precisions;        /* by type */
    Dict values, listed;
    ARRAY(LegendEntry) entries;
} Legend;

enum { USER_FUNCTION_TYPE = 60000019 };

Legend legend_new(const Extract *extract, TypeId asked);
void legend_free(Legend *legend);
void legend_write(Legend *legend, Output *pcf);
/* Whether its states become state records. */
bool legend_is_main(const Legend *legend, const Strand *strand);
uint32_t legend_type(const Legend *legend, TypeId type);
uint32_t legend_mpi_type(Role role);
