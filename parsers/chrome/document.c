#include "parsers/chrome/document.h"

#include "base/source.h"
#include "parsers/chrome/header.h"
#include "parsers/chrome/records.h"

/* One stage's reading. It returns where it has come to, or NULL if it needs more of the file. */
typedef const char *StageReader(Document *document, const char *at, bool is_last);

static const char *path_of(const Document *document)
{
    return document->harvest->reader->trace->files.at[document->file];
}

static const char *refuse(Document *document, const char *reason)
{
    builder_fail(document->harvest->reader->builder, "%s: not a Chrome trace: %s",
                 path_of(document), reason);
    document->stage = PAST_END;
    return document->harvest->json.end;
}

static const char *refuse_depth(Document *document, const char *at)
{
    builder_fail(document->harvest->reader->builder,
                 "%s:%lu: a value nests arrays and objects deeper than the limit of %d",
                 path_of(document),
                 (unsigned long)place_line(document->line + harvest_line(document->harvest, at)),
                 SCAN_DEEPEST);
    document->stage = PAST_END;
    return document->harvest->json.end;
}

/* Something that begins at `at` has failed. If it is only cut, more of the file may make it whole.
 */
static const char *give_up(Document *document, const char *at, const char *what)
{
    Harvest *harvest = document->harvest;
    if (harvest->json.failure == JSON_TOO_DEEP)
        return refuse_depth(document, at);
    if (harvest->json.failure == JSON_CUT && harvest->json.end - at <= LINE_LIMIT)
        return NULL;
    harvest_problem(harvest, at, PROBLEM_MALFORMED,
                    "%s is not sound JSON; reading goes on at the next event", what);
    document->stage = IN_DAMAGE;
    document->was_damaged = true;
    return at + 1;
}

static const char *read_start(Document *document, const char *at, bool is_last)
{
    (void)is_last;
    if (*at != '{' && *at != '[')
        return refuse(document, "it begins with neither { nor [");
    document->is_object = *at == '{';
    document->has_events = !document->is_object;
    document->stage = document->is_object ? AT_KEY : AT_EVENT;
    return at + 1;
}

static const char *read_value(Document *document, Text key, const char *at)
{
    Harvest *harvest = document->harvest;
    if (text_is(key, "traceEvents") && *at == '[') {
        document->stage = AT_EVENT;
        document->has_events = true;
        return at + 1;
    }
    bool is_known = header_is_known(key);
    if (!is_known && (*at == '[' || *at == '{' || *at == '"')) {
        document->stage = *at == '"' ? IN_STRING : IN_NESTED;
        document->nesting = (Nesting){0};
        return at + (*at == '"');
    }
    JsonValue value;
    at = json_take_any(&harvest->json, at, &value);
    if (at && is_known)
        header_read(harvest->reader, &harvest->reader->files.at[document->file], key, value);
    return at;
}

static const char *read_member(Document *document, const char *at, bool is_last)
{
    (void)is_last;
    if (*at == ',' || *at == '}') {
        document->stage = *at == '}' ? AT_END : AT_KEY;
        return at + 1;
    }
    JsonValue key;
    const char *end = json_take_key(&document->harvest->json, at, &key);
    end = end ? read_value(document, key.text, end) : NULL;
    return end ? end : give_up(document, at, "a member of the outer object");
}

static const char *skip_nested(Document *document, const char *at, bool is_last)
{
    (void)is_last;
    JsonText *json = &document->harvest->json;
    const char *end = scan_brackets(json->scanner, text_between(at, json->end), &document->nesting);
    if (!end)
        return json->end;
    document->stage = AT_KEY;
    json->failure = document->nesting.is_too_deep ? JSON_TOO_DEEP : JSON_DAMAGED;
    return document->nesting.is_too_deep || document->nesting.is_mismatched
               ? give_up(document, end - 1, "a member of the outer object")
               : end;
}

static const char *skip_string(Document *document, const char *at, bool is_last)
{
    (void)is_last;
    const char *end = document->harvest->json.end, *stop = scan_to_quote(at);
    if (stop >= end)
        return end;
    if (*stop == '\\')
        return stop + 1 < end ? stop + 2 : stop > at ? stop : NULL;
    document->stage = *stop == '"' ? AT_KEY : IN_STRING;
    return stop + 1;
}

static const char *end_events(Document *document, const char *bracket)
{
    document->stage = document->is_object ? AT_KEY : AT_END;
    return bracket + 1;
}

/* An event that seems to reach the end of the file may only have lost a bracket or a quote. */
static bool has_later_event(Harvest *harvest, const char *at)
{
    enum { MOST_TRIES = 64 };
    for (int tries = 0;
         tries < MOST_TRIES && (at = memchr(at + 1, '{', (size_t)(harvest->json.end - at - 1)));
         tries++)
        if (records_begin_at(harvest, at))
            return true;
    return false;
}

static const char *read_events(Document *document, const char *at, bool is_last)
{
    Harvest *harvest = document->harvest;
    const char *stop = records_read(harvest, at);
    if (stop > at)
        return stop;
    if (*at == ']')
        return end_events(document, at);
    if (is_last && harvest->json.failure == JSON_CUT)
        harvest->json.failure = has_later_event(harvest, at) ? JSON_DAMAGED : JSON_CUT;
    return give_up(document, at, "an event");
}

/* Damage ends where a whole event begins, or where the events seem to end. */
static const char *skip_damage(Document *document, const char *at, bool is_last)
{
    Harvest *harvest = document->harvest;
    if (*at == '}') {
        const char *next = json_skip_blanks(at + 1);
        return *next == ']'                          ? end_events(document, next)
               : next < harvest->json.end || is_last ? next
                                                     : NULL;
    }
    if (*at != '{')
        return at + MAX(strcspn(at, "{}"), 1);
    if (records_begin_at(harvest, at)) {
        document->stage = AT_EVENT;
        document->has_events = true;
        return at;
    }
    if (harvest->json.failure == JSON_TOO_DEEP)
        return refuse_depth(document, at);
    return harvest->json.failure == JSON_CUT && !is_last && harvest->json.end - at <= LINE_LIMIT
               ? NULL
               : at + 1;
}

/* After damage, the end may have been a false one. */
static const char *read_surplus(Document *document, const char *at, bool is_last)
{
    (void)is_last;
    document->stage = document->was_damaged ? IN_DAMAGE : PAST_END;
    if (!document->was_damaged)
        harvest_problem(document->harvest, at,
                        *at == '{' || *at == '[' ? PROBLEM_SECOND_RUN : PROBLEM_MALFORMED,
                        "the trace has ended, and what follows is left out");
    return at;
}

static const char *skip_rest(Document *document, const char *at, bool is_last)
{
    (void)at, (void)is_last;
    return document->harvest->json.end;
}

static StageReader *const STAGES[] = {
    [AT_START] = read_start,   [AT_KEY] = read_member,   [IN_NESTED] = skip_nested,
    [IN_STRING] = skip_string, [AT_EVENT] = read_events, [IN_DAMAGE] = skip_damage,
    [AT_END] = read_surplus,   [PAST_END] = skip_rest,
};

static void mark_line(const Document *document, Place line)
{
    *PUSH(document->harvest->reader->lines) =
        (LineMark){position_of(document->file, document->offset), line};
}

static void read_pending(Document *document, bool is_last)
{
    enum { CHEAP_TO_TRY = 64 << 10 };
    Harvest *harvest = document->harvest;
    Buffer *pending = &document->pending;
    memset(buffer_room(pending, (size_t)2 * SCAN_PADDING), 0, (size_t)2 * SCAN_PADDING);
    harvest_begin(harvest, document->file, buffer_text(pending), document->offset);
    mark_line(document, document->line);
    const char *at = pending->at;
    for (const char *next = at; next;) {
        at = document->stage == IN_NESTED ? next : json_skip_blanks(next);
        next = at < harvest->json.end ? STAGES[document->stage](document, at, is_last) : NULL;
    }
    harvest_accept(harvest, document->line);
    harvest_commit(harvest);
    size_t done = (size_t)(at - pending->at);
    document->line += harvest_line(harvest, at) - 1;
    document->offset += done;
    pending->count -= done;
    memmove(pending->at, at, pending->count);
    /* Doubling keeps a long event from being gone over many times. */
    document->worth_again = pending->count > CHEAP_TO_TRY ? 2 * pending->count : 0;
}

void document_begin(Document *document, size_t file, uint64_t offset)
{
    *document = (Document){document->harvest, file, .pending = document->pending, .offset = offset,
                           .line = (Place)file << PLACE_LINE_BITS};
    document->pending.count = 0;
}

bool document_read(Document *document, Text text)
{
    buffer_add(&document->pending, text);
    if (document->pending.count >= document->worth_again)
        read_pending(document, false);
    return document->stage == AT_EVENT && !document->pending.count;
}

void document_pass(Document *document, size_t bytes, size_t newlines, Place line)
{
    mark_line(document, line);
    document->offset += bytes;
    document->line += newlines;
}

/* A bare array need not be closed, so that a tracer can write one until it dies. */
void document_end(Document *document, bool is_known_cut)
{
    Reader *reader = document->harvest->reader;
    read_pending(document, true);
    bool is_whole =
        document->stage >= AT_END ||
        (!document->is_object && document->stage == AT_EVENT && !document->pending.count);
    if (!document->has_events && !is_known_cut)
        refuse(document,
               is_whole ? "it has no array called traceEvents" : "it ends before its events begin");
    reader->files.at[document->file].is_unfinished = !is_whole || is_known_cut;
    if (is_whole || is_known_cut)
        return;
    bool lacks_events = document->stage == AT_EVENT || document->stage == IN_DAMAGE;
    reader->is_cut |= lacks_events;
    problems_add(
        &reader->trace->problems, PROBLEM_TRUNCATED, document->line + 1, "the file ends %s",
        lacks_events ? "among its events" : "after its events, but before its closing brace");
}
