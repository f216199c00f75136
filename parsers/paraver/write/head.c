#include "parsers/paraver/write/head.h"

#include "parsers/meaning_note.h"

Text head_original(const Trace *trace, const char *title)
{
    EACH (original, trace->originals)
        if (strcmp(original->title, title) == 0)
            return original->text;
    return TEXT("");
}

static void write_header(const Lines *lines, Text header, Buffer *out)
{
    Text date = text_cut(&header, ')');
    text_cut(&header, ':');
    text_cut(&header, ':');
    text_skip_past(&date, "(");
    buffer_string(out, "#Paraver (");
    buffer_add(out, date);
    buffer_byte(out, ')');
    lines_add_end(lines, out);
    buffer_byte(out, ':');
    buffer_add(out, header);
    buffer_byte(out, '\n');
}

static void write_originals(const Trace *trace, const char *title, Buffer *out)
{
    EACH (original, trace->originals) {
        if (strcmp(original->title, title) == 0) {
            buffer_add(out, original->text);
            buffer_byte(out, '\n');
        }
    }
}

/* The header is the original's, so lanes keep their ids. */
static void write_cut_note(const Lines *lines, Buffer *out)
{
    size_t lanes = lines->extract.trace->lanes.count;
    LaneId *read_as = NEW_RAW(LaneId, lanes);
    for (LaneId id = 0; id < lanes; id++)
        read_as[id] = id;
    lines_write_note(lines, read_as, lanes, out);
    free(read_as);
}

/* A producer may tell what a lane is by records that a cut lacks, or by its label. */
static void write_lane_notes(const Trace *trace, Buffer *out)
{
    for (LaneId id = 0; id < trace->lanes.count; id++) {
        const Lane *lane = &trace->lanes.at[id];
        int64_t task = (int64_t)(lane->key >> ADDRESS_BITS & ((1U << ADDRESS_BITS) - 1));
        meaning_note_write_lane(
            &(LaneMeaning){.id = id,
                           .has_rank = !lane->application && lane->rank != task - 1,
                           .rank = lane->rank,
                           .duty = lane->duty,
                           .device = trace_text(trace, lane->device)},
            out);
    }
}

void head_write(const Lines *lines, bool alone, Buffer *out)
{
    const Trace *trace = lines->extract.trace;
    Coverage coverage = extract_coverage(&lines->extract);
    write_header(lines, head_original(trace, "header"), out);
    /* Paraver expects the communicators straight after the header. */
    write_originals(trace, "communicator", out);
    write_originals(trace, "comment", out);
    write_cut_note(lines, out);
    if ((alone || coverage_is_part(&coverage)) && !meaning_note_has_lanes(trace))
        write_lane_notes(trace, out);
    /* Where the labels decide what is work, they must come along. */
    if (alone &&
        (trace->activity.type || trace->counters_only || meaning_note_producer(trace).size))
        carried_write((Text[CARRIED_PARTS]){[CARRIED_PCF] = head_original(trace, ".pcf")}, out);
}
