#include "parsers/chrome/write/head.h"

#include "base/escape.h"
#include "parsers/cut_note.h"
#include "parsers/meaning_note.h"
#include "parsers/roles.h"
#include "parsers/type_note.h"

typedef struct {
    const Extract *extract;
    Output *output;
    Buffer lines;
    uint8_t *met; /* by name */
} Head;

static void write_lines(Head *head)
{
    for (Text lines = buffer_text(&head->lines); lines.size;) {
        buffer_string(&head->output->pending,
                      ",\n{\"ph\":\"M\",\"pid\":0,\"name\":\"" NOTE_EVENT "\",\"args\":{\"text\":");
        escape_json(&head->output->pending, text_cut(&lines, '\n'));
        buffer_string(&head->output->pending, "}}");
        output_drain(head->output);
    }
    head->lines.count = 0;
}

static void note_name(void *context, const Slice *slice, TypeId type, Text word, Name name)
{
    (void)type;
    Head *head = context;
    const Trace *trace = head->extract->trace;
    if (slice->type->kind != KIND_STATE || head->met[name])
        return;
    head->met[name] = true;
    if (meaning_note_is_needed(trace, name, roles_of_any_producer(word)))
        meaning_note_write_role(trace, name, word, &head->lines);
    write_lines(head);
}

static Text spell_time(const Trace *trace, Time time, Buffer *text)
{
    text->count = 0;
    number_add_decimal(text, (Decimal){time, trace->decimals - MICROSECOND_DECIMALS});
    return buffer_text(text);
}

static bool has_open_state(const Lane *lane)
{
    EACH (entry, lane->tracks)
        if (entry->track->last_open != NO_ROW)
            return true;
    return false;
}

/* The reader numbers the lanes in the order of their threads. */
static void note_lanes(Head *head)
{
    const Extract *extract = head->extract;
    const Trace *trace = extract->trace;
    Window window = extract->window;
    LaneId *read_as = NEW(LaneId, trace->lanes.count), count = 0;
    Buffer from = {0}, to = {0};
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        read_as[*id] = extract->involved[*id] ? count++ : NO_LANE;
        if (extract->involved[*id])
            meaning_note_write_lane(
                &(LaneMeaning){
                    .id = read_as[*id],
                    .has_life = lane->start > window.from || lane->end < window.to,
                    .from = spell_time(trace, CLAMP(lane->start, window.from, window.to), &from),
                    .to = spell_time(trace, CLAMP(lane->end, window.from, window.to), &to),
                    .is_destroyed = lane->destroyed && has_open_state(lane),
                    .duty = lane->duty,
                    .application = lane->application,
                    .device = trace_text(trace, lane->device)},
                &head->lines);
    }
    cut_note_write(extract,
                   &(CutSpelling){spell_time(trace, window.from, &from),
                                  spell_time(trace, window.to, &to), read_as, count, true},
                   &head->lines);
    buffer_free(&from);
    buffer_free(&to);
    free(read_as);
}

void chrome_write_notes(const Extract *extract, Output *output)
{
    const Trace *trace = extract->trace;
    Head head = {extract, output, .met = NEW(uint8_t, trace_name_count(trace))};
    meaning_note_write_trace(trace, &head.lines);
    meaning_note_write_no_steps(trace, &head.lines);
    meaning_note_write_cpus(trace, &head.lines);
    meaning_note_write_main_part(trace, extract->main_part, 0, &head.lines);
    type_note_write(extract, &head.lines);
    type_note_write_communicators(trace, &head.lines);
    note_lanes(&head);
    write_lines(&head);
    extract_values(extract, note_name, &head);
    buffer_free(&head.lines);
    free(head.met);
}
