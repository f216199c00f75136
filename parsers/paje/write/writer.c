/* The timed lines of a Paje trace that is being written. */
#include "parsers/paje/write/output.h"

#include "parsers/cut_note.h"
#include "parsers/meaning_note.h"
#include "parsers/paje/write/entities.h"
#include "parsers/paje/write/from_paraver.h"
#include "parsers/paje/write/header.h"
#include "parsers/paraver/in_paje.h"
#include "parsers/type_note.h"
#include "trace/extras.h"

/* Bytes of extra fields hold one group for each line that made the record. */
static Text take_group(const Trace *trace, Text *bytes)
{
    if (!bytes->size)
        return *bytes;
    Extras extras = extras_of(trace, *bytes);
    while (extras_next(&extras) && extras.fields.count)
        ;
    Text group = text_between(bytes->at, extras.at);
    *bytes = text_after(*bytes, group.size);
    return group;
}

static inline uint32_t variant_of(const PajeOutput *paje, Text group)
{
    return group.size ? paje->variants[varint_take(&group.at)] : 0;
}

static inline Buffer *begin_on_lane(const PajeOutput *paje, Piece *piece, PajeEvent event,
                                    Time time, TypeId type, LaneId lane, Text group)
{
    return paje_begin_record(paje, piece, event + VARIANT_STEP * variant_of(paje, group), time,
                             (TypeUse){type, paje->lane_types[lane]}, lane);
}

/* A line has the fields of one definition, so further groups are left out. */
static inline void end_record(const PajeOutput *paje, Buffer *out, Text group)
{
    const Trace *trace = paje->extract.trace;
    if (variant_of(paje, group))
        for (Extras extras = extras_of(trace, take_group(trace, &group)); extras_next(&extras);)
            paje_add_word(out, extras.value);
    buffer_byte(out, '\n');
}

/* Whether the next Set or the container's end closes it. One that was never left stays so. */
static bool ends_by_itself(const PajeOutput *paje, const Slice *slice, const Step *step)
{
    const Track *track = slice->track;
    size_t row = step->state.row;
    if (state_status(track, row) == STATUS_OPEN)
        return step->time == paje->ends[track->lane] && step->time == state_end(track, row);
    if (step->state.depth || step->next != step->time)
        return false;
    size_t next = state_after(track, row);
    return next >= slice->first && next < slice->last && state_flags(track, next) & FLAG_SET;
}

static inline void write_change(const PajeOutput *paje, Piece *piece, const Track *track,
                                const Step *step, PajeEvent event, Text group)
{
    Buffer *out = begin_on_lane(paje, piece, event, step->time, track->type, track->lane, group);
    if (step->entering)
        buffer_add(out, paje->values[step->state.name]);
    end_record(paje, out, group);
}

static void write_collective(const PajeOutput *paje, Piece *piece, const Track *track,
                             const Step *step, int64_t collective)
{
    Buffer *out = begin_on_lane(paje, piece, PajePushState + VARIANT_STEP, step->time, track->type,
                                track->lane, TEXT(""));
    buffer_add(out, paje->values[step->state.name]);
    if (collective == COLLECTIVE_UNPAIRED)
        buffer_string(out, " unpaired 0\n");
    else
        buffer_format(out, " %lld %d\n", (long long)collective_communicator(collective),
                      (int)(collective % 2));
}

static void write_state(const void *writer, Piece *piece, const Slice *slice, const Step *step)
{
    const PajeOutput *paje = writer;
    const Track *track = slice->track;
    if (paje->cutter && track->type == PARAVER_STATES && step->entering) {
        from_paraver_write_state(paje, piece, track, step);
        return;
    }
    int64_t collective =
        paje_adds_meaning(paje) ? state_collective(slice->type, track, step->state.row) : 0;
    if (collective && step->entering) {
        write_collective(paje, piece, track, step, collective);
        return;
    }
    Text closing = series_bytes(&track->rows, step->state.row);
    Text opening = collective ? TEXT("") : take_group(paje->extract.trace, &closing);
    Text group = step->entering ? opening : closing;
    if (!step->entering && !closing.size && ends_by_itself(paje, slice, step))
        return;
    /* A Set closes all levels, so it cannot enter a state inside another. */
    bool sets = !step->state.depth && state_flags(track, step->state.row) & FLAG_SET;
    PajeEvent event = !step->entering ? PajePopState : sets ? PajeSetState : PajePushState;
    if (step->entering && state_flags(track, step->state.row) & FLAG_TWICE)
        write_change(paje, piece, track, step, event, TEXT(""));
    write_change(paje, piece, track, step, event, group);
}

static void write_events(const void *writer, Piece *piece, const Slice *slice, size_t row,
                         Time time)
{
    const PajeOutput *paje = writer;
    if (paje->cutter && slice->track->type == PARAVER_EVENTS) {
        from_paraver_write_events(paje, piece, slice->track, row, time);
        return;
    }
    for (Events events = events_of(paje->extract.trace, slice->track, row);
         extract_next_event(&paje->extract, &events);) {
        Text group = events_extras(&events);
        Buffer *out =
            begin_on_lane(paje, piece, PajeNewEvent, time, events.type, slice->track->lane, group);
        if (events.text.at) {
            paje_add_word(out, events.text);
        } else {
            buffer_byte(out, ' ');
            event_add_number(out, &events);
        }
        end_record(paje, out, group);
    }
}

static void write_variable(const void *writer, Piece *piece, const Slice *slice, size_t row,
                           Time time)
{
    const Track *track = slice->track;
    if (counter_is_merged(slice, row))
        return;
    Text group = series_bytes(&track->rows, row);
    Buffer *out =
        begin_on_lane(writer, piece, PajeSetVariable, time, track->type, track->lane, group);
    buffer_byte(out, ' ');
    counter_add_step(out, piece->extract, slice, row);
    end_record(writer, out, group);
}

static int64_t hash_of_key(Text key)
{
    return (int64_t)dict_hash_key(0, key);
}

/* A key that is missing or used twice is made unique by the number of its slice and row. */
static void add_key(const PajeOutput *paje, Buffer *out, const Slice *slice, size_t row, Text key)
{
    size_t start = out->count;
    int64_t hash = paje->repeated_keys.count ? hash_of_key(key) : 0;
    paje_add_word(out, key.size ? key : TEXT("m"));
    if (key.size && !dict_find(&paje->repeated_keys, 0, KEY(hash)))
        return;
    paje_add_suffix(out, start, (uint64_t)(slice - paje->extract.slices.at));
    paje_add_suffix(out, start, row);
}

static void add_leads(const PajeOutput *paje, const Series *rows, size_t row, Buffer *out)
{
    for (int column = MESSAGE_ASKED_SEND; column <= MESSAGE_ASKED_RECEIVE; column++)
        if (series_get(rows, row, MESSAGE_FLAGS) & HAS_LOGICAL)
            paje_add_time(paje, out, -series_get(rows, row, column));
        else
            buffer_string(out, " -");
}

static void write_half(const PajeOutput *paje, Piece *piece, const Slice *slice, size_t row,
                       Time time, PajeEvent event)
{
    const Track *track = slice->track;
    const Series *rows = &track->rows;
    Text group = series_bytes(rows, row), key = extras_take_text(&group);
    Text opening = take_group(paje->extract.trace, &group);
    bool starts = event == PajeStartLink, sized = starts && !paje->native;
    group = starts ? opening : group;
    Name name = (Name)series_get(rows, row, MESSAGE_NAME);
    uint32_t id = starts && paje->cutter
                      ? IN_PAJE_MESSAGE
                      : event + VARIANT_STEP * (sized ? 1 : variant_of(paje, group));
    Buffer *out = paje_begin_record(paje, piece, id, time, paje_link_use(paje, track, row),
                                    message_holder(track, row));
    buffer_add(out, paje->names[name ? name : slice->type->name]);
    buffer_add(out, paje->lanes[starts ? track->lane : series_get(rows, row, MESSAGE_TO)]);
    add_key(paje, out, slice, row, key);
    for (int column = MESSAGE_BYTES; sized && column <= MESSAGE_TAG; column++) {
        buffer_byte(out, ' ');
        number_add(out, series_get(rows, row, column));
    }
    if (sized && paje_adds_meaning(paje))
        add_leads(paje, rows, row, out);
    if (id == IN_PAJE_MESSAGE && paje->cutter)
        from_paraver_add_message(paje, track, row, out);
    end_record(paje, out, group);
}

static void write_start(const void *writer, Piece *piece, const Slice *slice, size_t row, Time time)
{
    write_half(writer, piece, slice, row, time, PajeStartLink);
}

static void write_end(const void *writer, Piece *piece, const Slice *slice, size_t row, Time time)
{
    write_half(writer, piece, slice, row, time, PajeEndLink);
}

static void write_openings(const void *writer, Piece *piece)
{
    from_paraver_write_seams(writer, piece, true);
}

/* Children before their parents, and all after the other lines of their instant. */
static void write_destructions(const void *writer, Piece *piece)
{
    const PajeOutput *paje = writer;
    const Ids *order = &paje->extract.trace->order;
    from_paraver_write_seams(paje, piece, false);
    for (size_t i = order->count; i--;) {
        LaneId id = order->at[i];
        if (!paje_has_container(paje, id) || !piece_has(piece, paje->ends[id]))
            continue;
        Buffer *out = piece_line(piece, paje->ends[id]);
        number_add(out, PajeDestroyContainer);
        paje_add_time(paje, out, paje->ends[id]);
        buffer_add(out, paje->types.at[paje->lane_types[id]]);
        buffer_add(out, paje->lanes[id]);
        buffer_byte(out, '\n');
    }
}

static void find_repeated_keys(PajeOutput *paje)
{
    ARRAY(Keyed) hashes = {0};
    EACH (slice, paje->extract.slices) {
        for (size_t row = slice->first; slice->type->kind == KIND_MESSAGE && row < slice->last &&
                                        !work_stopped(paje->extract.work);
             row++) {
            Text bytes = series_bytes(&slice->track->rows, row);
            if (bytes.size)
                *PUSH(hashes) =
                    (Keyed){hash_of_key(extras_take_text(&bytes)),
                            (uint64_t)slice->track->type << 32 | message_holder(slice->track, row)};
        }
    }
    sort_keyed_until_stopped(hashes.at, hashes.count, paje->extract.work);
    /* One key may serve several types and holders. */
    Dict met = {0};
    for (size_t i = 0; i < hashes.count && !work_stopped(paje->extract.work); i++) {
        Keyed entry = hashes.at[i];
        bool shared = (i && hashes.at[i - 1].key == entry.key) ||
                      (i + 1 < hashes.count && hashes.at[i + 1].key == entry.key);
        if (shared && (*dict_put(&met, 0, KEY(entry)))++)
            dict_put(&paje->repeated_keys, 0, KEY(entry.key));
    }
    dict_free(&met);
    free(hashes.at);
}

static void extend(PajeOutput *paje, LaneId lane, Time time)
{
    if (lane != NO_LANE)
        paje->ends[lane] = MAX(paje->ends[lane], time);
}

static void extend_by_slice(PajeOutput *paje, const Slice *slice)
{
    const Track *track = slice->track;
    size_t last = slice->first < slice->last ? slice->last - 1 : slice->carried;
    if (slice->type->kind == KIND_MESSAGE) {
        for (size_t row = slice->first; row < slice->last && !work_stopped(paje->extract.work);
             row++)
            if (extract_has_message(&paje->extract, track, row))
                extend(
                    paje, message_holder(track, row),
                    MAX(series_get(&track->rows, row, MESSAGE_SEND), message_arrival(track, row)));
    } else if (slice->type->kind == KIND_EVENT) {
        extend(paje, track->lane, series_get(&track->rows, last, EVENT_TIME));
    } else {
        for (; last != NO_ROW; last = state_parent(track, last))
            extend(paje, track->lane, MIN(state_end(track, last), paje->extract.window.to));
    }
}

/* pj_dump ignores what comes after a container's end, so each lasts as long as what it holds. */
static void find_ends(PajeOutput *paje)
{
    const Trace *trace = paje->extract.trace;
    Window window = paje->extract.window;
    for (LaneId id = 0; id < trace->lanes.count; id++) {
        const Lane *lane = &trace->lanes.at[id];
        paje->ends[id] = CLAMP(MAX(lane->start, lane->end), window.from, window.to);
    }
    EACH (slice, paje->extract.slices)
        extend_by_slice(paje, slice);
    for (size_t i = trace->order.count; i--;)
        extend(paje, trace->lanes.at[trace->order.at[i]].parent, paje->ends[trace->order.at[i]]);
}

/* Times keep the file's digits unless the window needs more. Other formats go into seconds, which
 * is what Paje's tools assume. */
static void write_preamble(PajeOutput *paje)
{
    const Trace *trace = paje->extract.trace;
    Window window = paje->extract.window;
    int unit_decimals = paje->native ? trace->unit_decimals : 0;
    paje->unit = 1;
    paje->decimals = trace->decimals - unit_decimals;
    for (; paje->unit < trace->resolution && paje->decimals > 0 &&
           window.from % (paje->unit * 10) == 0 && window.to % (paje->unit * 10) == 0;
         paje->decimals--)
        paje->unit *= 10;
    Buffer *out = &paje->output->pending;
    if (paje->cutter) {
        buffer_string(out, IN_PAJE_SIGNATURE);
        return;
    }
    buffer_format(out, "# time unit: %s\n", units_time_name(unit_decimals));
    meaning_note_write_trace(trace, out);
    meaning_note_write_no_steps(trace, out);
    meaning_note_write_main_part(trace, paje->extract.main_part, 0, out);
}

static void write_meanings(const PajeOutput *paje, const LaneId *read_as)
{
    const Trace *trace = paje->extract.trace;
    Buffer *out = &paje->output->pending;
    type_note_write(&paje->extract, out);
    type_note_write_communicators(trace, out);
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        if (paje_has_container(paje, *id))
            meaning_note_write_lane(&(LaneMeaning){.id = read_as[*id],
                                                   .duty = lane->duty,
                                                   .application = lane->application,
                                                   .device = trace_text(trace, lane->device)},
                                    out);
    }
}

/* A reader numbers the containers as they are created, after the root. */
static void write_note(PajeOutput *paje)
{
    const Trace *trace = paje->extract.trace;
    LaneId *read_as = NEW(LaneId, trace->lanes.count), count = PAJE_ROOT + 1;
    EACH (id, trace->order)
        read_as[*id] = paje_has_container(paje, *id) ? count++
                       : paje->extract.involved[*id] ? PAJE_ROOT
                                                     : NO_LANE;
    Buffer from = {0}, to = {0};
    paje_add_time(paje, &from, paje->extract.window.from);
    paje_add_time(paje, &to, paje->extract.window.to);
    cut_note_write(&paje->extract,
                   &(CutSpelling){text_after(buffer_text(&from), 1),
                                  text_after(buffer_text(&to), 1), read_as, count},
                   &paje->output->pending);
    buffer_free(&from);
    buffer_free(&to);
    if (paje->has_notes)
        write_meanings(paje, read_as);
    free(read_as);
}

static void write_paje(const WriteRequest *request, Output *outputs)
{
    static const Walker WALKER = {write_state, write_events,   write_variable,    write_start,
                                  write_end,   write_openings, write_destructions};
    const Trace *trace = request->trace;
    PajeOutput paje = {
        .extract = extract_new(request, EXTRACT_DERIVED | EXTRACT_OTHER_LINKS | EXTRACT_NOTED),
        .output = outputs,
        .native = is_format(trace, &PAJE),
        .values = NEW(Text, trace_name_count(trace)),
        .lanes = NEW(Text, trace->lanes.count + 1),
        .lane_types = NEW(uint32_t, trace->lanes.count + 1),
        .variants = NEW(uint32_t, trace->lists.count),
        .ends = NEW(Time, trace->lanes.count)};
    paje.names = extract_spell_names(&paje.extract, paje_add_word);
    extract_add_ancestors(&paje.extract);
    if (is_format(trace, &PARAVER) && request->type == NO_TYPE)
        from_paraver_begin(&paje, request);
    paje.has_notes = !paje.cutter && type_note_is_needed(&paje.extract);
    write_preamble(&paje);
    paje_write_event_definitions(&paje);
    from_paraver_write_head(&paje);
    paje_write_entities(&paje);
    write_note(&paje);
    find_ends(&paje);
    find_repeated_keys(&paje);
    walk(&paje.extract, &WALKER, &paje, outputs);
    void *arrays[] = {paje.values,   paje.lanes, paje.lane_types,
                      paje.variants, paje.ends,  paje.types.at};
    for (size_t i = 0; i < COUNT(arrays); i++)
        free(arrays[i]);
    from_paraver_end(&paje);
    dict_free(&paje.uses);
    dict_free(&paje.taken);
    dict_free(&paje.repeated_keys);
    extract_free(&paje.extract);
}

const Writer PAJE_WRITER = {"paje", {".paje"}, extract_needs, write_paje};
