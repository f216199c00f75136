#include "parsers/trials/result_line.h"

#include "base/units.h"

enum { OPCODE, THREAD, BITS, SECONDS, VERDICT, RUN_FIELDS };
enum { SITE_NUMBERS = 4, MOST_FORK_FIELDS = 8, MOST_VERDICT = 9999 };

static const struct {
    uint64_t xid;
    const char *cause;
} XID_CAUSES[] = {
    {13, "Graphics Exception"}, {31, "Memory Page Fault"}, {43, "Stopped Processing"}};

/* Fails unless a colon follows the field. Fields are too short for memchr to pay. */
static inline bool take_field(Text *text, Text *field)
{
    size_t size = 0;
    while (size < text->size && text->at[size] != ':')
        size++;
    *field = (Text){text->at, size};
    bool closed = size < text->size;
    *text = text_after(*text, size + 1);
    return closed;
}

static bool read_seconds(Text text, int64_t *nanoseconds)
{
    Decimal seconds;
    Wide scaled;
    if (!number_take_decimal(&text, &seconds) || text.size ||
        !decimal_scale(seconds, NANOSECOND_DECIMALS, &scaled) || scaled < 0 || scaled > TIME_LIMIT)
        return false;
    *nanoseconds = (int64_t)scaled;
    return true;
}

static bool is_number_or_empty(Text field)
{
    return !field.size || is_digit(field.at[0]) || field.at[0] == '-';
}

static bool read_run(const Text *run, ResultLine *line)
{
    uint64_t verdict;
    if ((run[OPCODE].size && !is_letter(run[OPCODE].at[0])) || !is_number_or_empty(run[THREAD]) ||
        !is_number_or_empty(run[BITS]) || !number_unsigned(run[VERDICT], &verdict) ||
        verdict > MOST_VERDICT || !read_seconds(run[SECONDS], &line->runtime))
        return false;
    line->opcode = run[OPCODE];
    line->verdict = (int64_t)verdict;
    return true;
}

/* Reads "pc:opcode:thread:bits:seconds:outcome:dmesg". Forks add fields after the first. */
static bool read_tail(Text rest, ResultLine *line, Text *bits)
{
    Text fields[MOST_FORK_FIELDS + RUN_FIELDS];
    if (!take_field(&rest, &line->address))
        return false;
    for (size_t count = 0; count < COUNT(fields) && take_field(&rest, &fields[count]);) {
        if (++count >= RUN_FIELDS && read_run(fields + count - RUN_FIELDS, line)) {
            *bits = fields[count - RUN_FIELDS + BITS];
            line->messages = rest;
            return true;
        }
    }
    return false;
}

/* The lower of the one or two neighbouring bits that a mask has. */
static int64_t bit_of_mask(Text text)
{
    uint64_t mask = 0;
    if (!text_take(&text, "0x") || text.size > 16)
        return -1;
    for (size_t i = 0; i < text.size; i++)
        mask = mask << 4 | (((uint64_t)text.at[i] + (is_digit(text.at[i]) ? 0 : 9)) & 15);
    int bit = mask ? __builtin_ctzll(mask) : -1;
    return mask && mask >> bit <= 3 ? bit : -1;
}

bool result_split_nvbitfi(Text text, ResultLine *line)
{
    Text field;
    text = text_trim(text);
    if (!number_take_signed(&text, &line->number) || line->number < 0 || !text_take(&text, ";"))
        return false;
    line->kernel = text_cut(&text, ';');
    for (int skipped = 0; skipped < 3; skipped++)
        text_cut(&text, ';');
    text_cut(&text, ':');
    if (!read_tail(text, line, &field))
        return false;
    line->bit = bit_of_mask(field);
    return true;
}

/* Reads "[number-]kernel-launch-instruction-seed-seed". Forks number their runs, add numbers, leave
 * the kernel and the launch empty, and write -1 for a number that they lack. */
static bool read_site(Text site, ResultLine *line)
{
    line->kernel = text_cut(&site, '-');
    line->number = -1;
    if (line->kernel.size && is_digit(line->kernel.at[0]) &&
        number_signed(line->kernel, &line->number))
        line->kernel = text_cut(&site, '-');
    for (int numbers = 0; numbers < SITE_NUMBERS; numbers++) {
        while (text_take(&site, "-"))
            ;
        if (!site.size || !is_digit(text_cut(&site, '-').at[0]))
            return false;
    }
    return !memchr(line->kernel.at, ';', line->kernel.size);
}

bool result_split_sassifi(Text text, ResultLine *line)
{
    Text field;
    text = text_trim(text);
    if (!read_site(text_cut(&text, ':'), line) || !read_tail(text, line, &field))
        return false;
    if (!number_signed(field, &line->bit) || line->bit < 0)
        line->bit = -1;
    return true;
}

/* Python 2 joins the kernel's messages with a semicolon, and Python 3 with an escaped line end. */
static Text first_message(Text messages)
{
    Text message = text_cut(&messages, ';');
    const char *end = text_find(message, "\\n");
    return end ? text_between(message.at, end) : message;
}

/* "Warp Exception on (GPC 0, TPC 1)- Misaligned Address" */
static Text warp_cause(Text message)
{
    if (!text_skip_past(&message, "Warp Exception on (") || !text_skip_past(&message, ")- "))
        return TEXT("");
    Text cause = {message.at, 0};
    while (cause.size < message.size &&
           (is_word(cause.at[cause.size]) || cause.at[cause.size] == ' '))
        cause.size++;
    return text_trim_end(cause);
}

int64_t result_xid(Text messages, Buffer *name)
{
    uint64_t first = UINT64_MAX, xid;
    Text cause = {0};
    /* One fault gives several messages, of which the one with the cause says the most. */
    while (!cause.size && memchr(messages.at, 'X', messages.size) &&
           text_skip_past(&messages, "Xid (")) {
        Text message = first_message(messages);
        if (!text_skip_past(&message, ")- ") || !number_take_unsigned(&message, &xid) ||
            xid > INT32_MAX)
            continue;
        cause = warp_cause(message);
        first = cause.size || first == UINT64_MAX ? xid : first;
    }
    if (first == UINT64_MAX)
        return -1;
    for (size_t i = 0; !cause.size && i < COUNT(XID_CAUSES); i++)
        cause = XID_CAUSES[i].xid == first ? text_of(XID_CAUSES[i].cause) : cause;
    buffer_string(name, "Xid ");
    number_add(name, first);
    buffer_string(name, cause.size ? ": " : "");
    buffer_add(name, cause);
    return (int64_t)first;
}
