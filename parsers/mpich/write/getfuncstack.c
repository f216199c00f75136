/* The layout of MPICH's getfuncstack: a line for each entry, exit and message, lane by lane. */
#include "parsers/write/extract.h"

enum { TEXT_WIDTH = 40, PIECE_ITEMS = 4096, SHOWN_DIGITS = 3 };

/* The entries and notes of a track are one sequence of items, which is cut into parts. A track of
 * events stands for text that belongs to no call. */
typedef struct {
    const Track *track;
    size_t from, to;
    bool first, last;
} Part;

typedef struct {
    Extract extract;
    const Text *names;
    Text *sites;
    uint8_t *elided; /* by name */
    bool headings;
    ARRAY(Part) parts;
} Listing;

typedef struct {
    size_t row, depth;
    bool hidden;
} Call;

typedef struct {
    const Listing *listing;
    const Trace *trace;
    const Track *track;
    Buffer *out;
    size_t line_start;
    ARRAY(Call) stack;
} Printer;

static void begin_line(Printer *printer, size_t depth, char sign, Name name)
{
    printer->line_start = printer->out->count;
    buffer_repeat(printer->out, ' ', depth + 1);
    if (sign)
        buffer_byte(printer->out, sign);
    buffer_add(printer->out, printer->listing->names[name]);
}

static void end_line(const Printer *printer, int64_t site)
{
    size_t width = printer->out->count - printer->line_start;
    if (site > 0 && trace_type(printer->trace, printer->track->type)->detail == DETAIL_SITE) {
        buffer_repeat(printer->out, ' ', TEXT_WIDTH + 1 - MIN(width, TEXT_WIDTH));
        buffer_add(printer->out, printer->listing->sites[site]);
    }
    buffer_byte(printer->out, '\n');
}

/* As "%.3g" of the seconds between two times. */
static void add_seconds(Buffer *out, Time start, Time end, int decimals)
{
    Time span = end - start;
    int size = 1;
    while (size < (int)COUNT(POWER_OF_TEN) && span >= POWER_OF_TEN[size])
        size++;
    int dropped = MAX(size - SHOWN_DIGITS, 0);
    Time unit = POWER_OF_TEN[dropped], digits = span / unit, rest = span % unit;
    digits += 2 * rest > unit;
    int exponent = size - 1 - decimals + (digits == POWER_OF_TEN[SHOWN_DIGITS]);
    /* The script subtracts doubles, and their error decides which way a half goes. */
    if (2 * rest == unit || exponent >= SHOWN_DIGITS) {
        buffer_format(out, "%.3g",
                      decimal_real((Decimal){end, decimals}) -
                          decimal_real((Decimal){start, decimals}));
    } else if (exponent >= -4 || !span) {
        number_add_decimal(out, (Decimal){digits, decimals - dropped});
    } else {
        number_add_decimal(out, (Decimal){digits, decimals - dropped + exponent});
        buffer_string(out, exponent > -10 ? "e-0" : "e-");
        number_add(out, -exponent);
    }
}

/* A state that nothing replaced is not a call that hangs. */
static Status status_of(const Track *track, size_t row)
{
    int64_t flags = state_flags(track, row);
    return flags & FLAG_SET ? STATUS_CLOSED : (Status)(flags & FLAG_STATUS);
}

static bool is_hidden(const Printer *printer)
{
    return printer->stack.count && LAST(printer->stack).hidden;
}

static void push(Printer *printer, size_t row, size_t depth, bool print)
{
    const Track *track = printer->track;
    Name name = state_name(track, row);
    Status status = status_of(track, row);
    bool hidden = is_hidden(printer) || printer->listing->elided[name];
    if (status != STATUS_UNCLOSED)
        *PUSH(printer->stack) = (Call){row, depth, hidden};
    if (hidden || !print)
        return;
    begin_line(printer, depth, '>', name);
    if (status != STATUS_CLOSED)
        buffer_string(printer->out, status == STATUS_OPEN ? " (open)" : " (unclosed)");
    else if (state_flags(track, row) & FLAG_SAMPLED)
        buffer_string(printer->out, " (sampled)");
    end_line(printer, series_get(&track->rows, row, STATE_DETAIL));
}

static void leave_to(Printer *printer, size_t depth)
{
    const Track *track = printer->track;
    while (printer->stack.count && LAST(printer->stack).depth >= depth) {
        Call call = printer->stack.at[--printer->stack.count];
        if (call.hidden || status_of(track, call.row) == STATUS_OPEN)
            continue;
        begin_line(printer, call.depth, '<', state_name(track, call.row));
        buffer_byte(printer->out, '(');
        add_seconds(printer->out, state_start(track, call.row), state_end(track, call.row),
                    printer->trace->decimals);
        buffer_byte(printer->out, ')');
        end_line(printer, series_get(&track->rows, call.row, STATE_EXIT));
    }
}

static Text text_of_event(const Trace *trace, const Track *track, size_t row)
{
    Events events = events_of(trace, track, row);
    return events_next(&events) ? events_take_text(&events) : TEXT("");
}

static const Track *text_track(const Trace *trace, LaneId lane)
{
    EACH (entry, *trace_lane_tracks(trace, lane))
        if (trace_type(trace, entry->type)->kind == KIND_EVENT &&
            trace_type(trace, entry->type)->meaning == MEANING_TEXT)
            return entry->track;
    return NULL;
}

static size_t call_around(const Track *track, size_t note)
{
    return state_or_parent(track, (size_t)series_get(track->notes, note, NOTE_INSIDE) - 1);
}

static void print_note(Printer *printer, size_t note)
{
    const Track *track = printer->track, *lines = text_track(printer->trace, track->lane);
    size_t around = call_around(track, note);
    size_t depth = around == NO_ROW ? 0 : state_depth(track, around) + 1;
    Name stray = (Name)series_get(track->notes, note, NOTE_NAME);
    int64_t detail = series_get(track->notes, note, NOTE_DETAIL);
    leave_to(printer, depth);
    if (is_hidden(printer) || (stray && printer->listing->elided[stray]))
        return;
    if (stray) {
        begin_line(printer, depth, '<', stray);
        buffer_string(printer->out, " (stray)");
        end_line(printer, detail);
    } else if (lines && (size_t)detail < lines->rows.count) {
        begin_line(printer, depth, 0, NO_NAME);
        spell_harmless(printer->out, text_of_event(printer->trace, lines, (size_t)detail));
        end_line(printer, series_get(&lines->rows, (size_t)detail, EVENT_DETAIL));
    }
}

/* Its place among the items. */
static size_t note_item(const Track *track, size_t note)
{
    return track->notes && note < track->notes->count
               ? note + (size_t)series_get(track->notes, note, NOTE_BEFORE)
               : SIZE_MAX;
}

static size_t notes_before(const Track *track, size_t item)
{
    size_t low = 0, high = track->notes ? track->notes->count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (note_item(track, middle) < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Calls that began before the window are shown as its first lines. */
static void resume(Printer *printer, const Part *part, size_t note)
{
    const Track *track = part->track;
    Window window = printer->listing->extract.window;
    size_t top = part->first ? track_point(track, window.from, 0).top
                 : note && note_item(track, note - 1) == part->from - 1
                     ? call_around(track, note - 1)
                     : part->from - note - 1;
    ARRAY(size_t) around = {0};
    for (; top != NO_ROW; top = state_parent(track, top))
        if (window_overlaps(window, state_start(track, top), state_end(track, top)))
            *PUSH(around) = top;
    while (around.count--)
        push(printer, around.at[around.count], state_depth(track, around.at[around.count]),
             part->first);
    free(around.at);
}

static void print_calls(Printer *printer, const Part *part)
{
    size_t note = notes_before(part->track, part->from), next = note_item(part->track, note);
    resume(printer, part, note);
    for (size_t item = part->from; item < part->to; item++) {
        if (item == next) {
            print_note(printer, note++);
            next = note_item(part->track, note);
            continue;
        }
        size_t depth = state_depth(part->track, item - note);
        leave_to(printer, depth);
        push(printer, item - note, depth, true);
    }
    if (part->last)
        leave_to(printer, 0);
}

static void print_part(void *context, size_t index, size_t worker, Buffer *out)
{
    (void)worker;
    const Listing *listing = context;
    const Trace *trace = listing->extract.trace;
    const Part *part = &listing->parts.at[index];
    const Type *type = trace_type(trace, part->track->type);
    Printer printer = {listing, trace, part->track, out};
    if (part->first && listing->headings)
        buffer_format(out, "%.*s: %.*s\n",
                      WHOLE(listing->names[trace->lanes.at[part->track->lane].name]),
                      WHOLE(listing->names[type->name]));
    if (type->kind == KIND_STATE)
        print_calls(&printer, part);
    for (size_t row = part->from; type->kind == KIND_EVENT && row < part->to; row++) {
        spell_harmless(out, text_of_event(trace, part->track, row));
        buffer_byte(out, '\n');
    }
    free(printer.stack.at);
}

static size_t items_before(const Track *track, Time time)
{
    return series_find(&track->rows, time) + (track->notes ? series_find(track->notes, time) : 0);
}

static void add_parts(Listing *listing, const Track *track)
{
    Window window = listing->extract.window;
    size_t first = items_before(track, window.from), at = first,
           last = items_before(track, window_limit(window));
    do {
        size_t to = MIN(at + PIECE_ITEMS, last);
        *PUSH(listing->parts) = (Part){track, at, to, at == first, to == last};
        at = to;
    } while (at < last);
}

static Ids needs(const Trace *trace)
{
    Ids types = {0};
    EACH (type, trace->types)
        if (type->stack && type->used)
            *PUSH(types) = (TypeId)(type - trace->types.at);
    return types;
}

static void add_lanes(Listing *listing, const WriteRequest *request)
{
    const Trace *trace = request->trace;
    Ids stacks = needs(trace);
    EACH (id, request->selection->lanes) {
        const Tracks *tracks = trace_lane_tracks(trace, *id);
        EACH (entry, *tracks) {
            const Type *type = trace_type(trace, entry->type);
            bool chosen = request->type != NO_TYPE ? entry->type == request->type
                          : stacks.count           ? type->stack
                                                   : type->origin == ORIGIN_RECORDED;
            bool text = !listing->headings && tracks->count == 1 && text_track(trace, *id);
            if (text || (chosen && type->kind == KIND_STATE))
                add_parts(listing, entry->track);
        }
    }
    free(stacks.at);
}

static void spell_sites(Listing *listing, Text root)
{
    const Trace *trace = listing->extract.trace;
    Buffer text = {0};
    for (size_t site = 0; site < trace->sites.count; site++) {
        Text path = trace_text(trace, trace->sites.at[site].file);
        bool inside = path.size > root.size && text_equal((Text){path.at, root.size}, root);
        text.count = 0;
        spell_harmless(&text, text_after(path, inside ? root.size : 0));
        buffer_format(&text, "[%u]", trace->sites.at[site].line);
        listing->sites[site] = text_keep(&listing->extract.arena, buffer_text(&text));
    }
    buffer_free(&text);
}

static void write_listing(const WriteRequest *request, Output *outputs)
{
    const Trace *trace = request->trace;
    Listing listing = {.extract = {.trace = trace, .window = request->selection->window},
                       .sites = NEW(Text, trace->sites.count),
                       .elided = NEW(uint8_t, trace_name_count(trace)),
                       .headings = !is_format(trace, &MPICH)};
    listing.names = extract_spell_names(&listing.extract, spell_harmless);
    EACH (name, request->elided)
        listing.elided[*name] = true;
    spell_sites(&listing, request->source_root.at ? request->source_root : trace->source_root);
    add_lanes(&listing, request);
    output_pieces(outputs, request->work, listing.parts.count, print_part, &listing);
    free(listing.sites);
    free(listing.elided);
    free(listing.parts.at);
    extract_free(&listing.extract);
}

const Writer GETFUNCSTACK_WRITER = {"getfuncstack", {NULL}, needs, write_listing};
