#include "parsers/trials/gpuqin_line.h"

/* What can follow "At trial N fault in register R". */
static const struct {
    const char *words;
    QinLineKind kind;
    int value;
} VERDICTS[] = {
    {"is activated", QIN_FATE, FATE_ACTIVATED},
    {"executed correctly", QIN_OUTCOME, OUTCOME_MASKED},
    {"crashed", QIN_OUTCOME, OUTCOME_CRASH},
    {"executed incorrectly", QIN_OUTCOME, OUTCOME_SDC},
    {"is overwritten", QIN_FATE, FATE_OVERWRITTEN},
    {"is not observed", QIN_FATE, FATE_NOT_OBSERVED},
    {"is hang", QIN_OUTCOME, OUTCOME_HANG},
    {"trapped", QIN_OUTCOME, OUTCOME_TRAP},
};

/* Small enough that the arithmetic on it cannot overflow. */
static bool take_count(Text *text, uint64_t most, int64_t *count)
{
    uint64_t value;
    if (!number_take_unsigned(text, &value) || value > most)
        return false;
    *count = (int64_t)value;
    return true;
}

static bool take_trial(Text *text, QinLine *line)
{
    return take_count(text, INT64_MAX, &line->trial);
}

static void read_boundary(Text rest, QinLine *line)
{
    bool numbered = take_trial(&rest, line);
    if (numbered && text_starts(rest, " starts"))
        line->kind = QIN_START;
    else if (!numbered || !text_starts(rest, " finishes"))
        line->flaw = "neither the start nor the end of a trial; skipped";
}

static void read_latency(Text rest, QinLine *line)
{
    int64_t seconds, micros;
    bool given = text_take(&rest, " latency is ");
    if (given && text_is(rest, "0"))
        line->other = 0;
    else if (given && take_count(&rest, INT32_MAX, &seconds) && text_take(&rest, "s ") &&
             take_count(&rest, UINT32_MAX, &micros) && text_is(rest, "micros"))
        line->other = (seconds * 1000000 + micros) * 1000;
    else
        line->flaw = "the latency is not like '2s 15micros'; the crash is counted without it";
}

/* Some variants leave out the blank after the register. */
static Text take_register(Text *rest)
{
    Text name = text_word(rest);
    if (text_ends(name, "is") && name.size > 2) {
        name.size -= 2;
        *rest = text_between(text_end(name), text_end(*rest));
    }
    text_take(rest, " ");
    return name;
}

static void read_verdict(Text rest, QinLine *line)
{
    bool sound = take_trial(&rest, line) && text_take(&rest, " fault in register ");
    line->target = take_register(&rest);
    for (size_t i = 0; sound && i < COUNT(VERDICTS) && !line->kind; i++) {
        Text after = rest;
        if (text_take(&after, VERDICTS[i].words) && !(after.size && is_word(after.at[0]))) {
            line->kind = VERDICTS[i].kind;
            line->value = VERDICTS[i].value;
            rest = after;
        }
    }
    if (!line->kind)
        line->flaw = "says nothing known about the trial; skipped";
    else if (line->kind == QIN_OUTCOME && line->value == OUTCOME_CRASH)
        read_latency(rest, line);
    else if (line->kind == QIN_FATE && text_take(&rest, " at instruction "))
        line->text = text_trim(rest);
}

static void read_target(Text rest, QinLine *line)
{
    line->kind = QIN_REGISTER;
    line->target = text_word(&rest);
}

/* A register has 32 bits, which the debugger may print with a sign. */
static int64_t take_value(Text *text)
{
    int64_t value;
    return !number_take_signed(text, &value) ? -1 : value < 0 ? (uint32_t)value : value;
}

static void read_old_value(Text rest, QinLine *line)
{
    line->kind = QIN_VALUES;
    line->other = take_value(&rest);
}

static void read_new_value(Text rest, QinLine *line)
{
    line->kind = QIN_VALUES;
    line->value = take_value(&rest);
    if (text_skip_past(&rest, "Old value is "))
        read_old_value(rest, line);
}

/* Variants that do not say the old value log the debugger's reply, which ends with it. */
static void read_registers(Text rest, QinLine *line)
{
    const char *blank = memrchr(rest.at, ' ', rest.size);
    Text last = text_between(blank ? blank : rest.at, text_end(rest));
    if (text_take(&last, " '"))
        read_old_value(last, line);
}

static void read_runtime(Text rest, QinLine *line)
{
    int64_t hours, minutes;
    Decimal seconds;
    Wide nanoseconds;
    if (take_count(&rest, 100000, &hours) && text_take(&rest, ":") &&
        take_count(&rest, 59, &minutes) && text_take(&rest, ":") &&
        number_take_decimal(&rest, &seconds) &&
        decimal_scale(seconds, NANOSECOND_DECIMALS, &nanoseconds) && nanoseconds >= 0 &&
        nanoseconds <= (Wide)61 * POWER_OF_TEN[9]) {
        line->kind = QIN_RUNTIME;
        line->value = (hours * 60 + minutes) * 60 * POWER_OF_TEN[9] + (int64_t)nanoseconds;
    } else {
        line->flaw = "the run time is not like 0:01:02.5; skipped";
    }
}

static void read_asserted(Text rest, QinLine *line)
{
    line->kind = rest.size ? QIN_OTHER : QIN_ASSERTED;
}

/* Without a reader, the record tells of trouble in setting the trial up. */
#define RECORD(start, read) \
    { \
        "" start, sizeof(start) - 1, read \
    }
static const struct {
    const char *start;
    size_t size;
    void (*read)(Text rest, QinLine *line);
} RECORDS[] = {
    RECORD("At trial ", read_verdict),
    RECORD("Trial ", read_boundary),
    RECORD("Inject into ", read_target),
    RECORD("New value is ", read_new_value),
    RECORD("Old value is ", read_old_value),
    RECORD("[' info registers ", read_registers),
    RECORD("This run takes ", read_runtime),
    RECORD("correct_and_asserted", read_asserted),
    RECORD("incorrect_and_asserted", read_asserted),
    RECORD("crash_and_asserted", read_asserted),
    RECORD("hang_and_asserted", read_asserted),
    RECORD("Cannot hit", NULL),
    RECORD("Error happened", NULL),
    RECORD("It is a invalid target", NULL),
    RECORD("Non-numeric register", NULL),
    RECORD("Predicated instruction is not executed", NULL),
};

static bool read_record(Text text, QinLine *line)
{
    if (text.size < 4)
        return false;
#pragma GCC unroll 16
    for (size_t i = 0; i < COUNT(RECORDS); i++) {
        if (load32(text.at) != load32(RECORDS[i].start) || !text_starts(text, RECORDS[i].start))
            continue;
        if (RECORDS[i].read) {
            RECORDS[i].read(text_after(text, RECORDS[i].size), line);
        } else {
            line->kind = QIN_TROUBLE;
            line->text = text_trim_end(text_cut(&text, '!'));
        }
        return true;
    }
    return false;
}

static void read_exception(Text rest, QinLine *line)
{
    if (!take_count(&rest, INT32_MAX, &line->value)) {
        line->flaw = "an exception without its number; skipped";
        return;
    }
    line->kind = QIN_EXCEPTION;
    if (text_take(&rest, ", ") && text_ends(rest, "."))
        line->text = (Text){rest.at, rest.size - 1};
}

/* "Caught DETECTOR _ _ LINE" */
static void read_hit(Text rest, bool prefixed, QinLine *line)
{
    Text detector = text_word(&rest);
    text_word(&rest);
    text_word(&rest);
    Text source = text_word(&rest);
    if (!take_count(&detector, INT32_MAX, &line->value) ||
        !take_count(&source, INT32_MAX, &line->other)) {
        line->flaw = "not like 'Caught DETECTOR at line LINE'; no detector is credited";
        return;
    }
    line->kind = QIN_HIT;
    line->flaw = prefixed ? "other text is in front of 'Caught'; the hit is counted" : NULL;
}

/* Both words that matter in the debugger's replies begin with a C. */
static void read_reply(Text text, QinLine *line)
{
    for (Text rest = text; rest.size && !line->kind && !line->flaw;) {
        const char *letter = memchr(rest.at, 'C', rest.size);
        if (!letter)
            return;
        Text before = text_between(text.at, letter);
        rest = text_between(letter + 1, text_end(text));
        if (text_take(&rest, "UDA_EXCEPTION_") && text_ends(before, "signal "))
            read_exception(rest, line);
        else if (text_take(&rest, "aught") && !(rest.size && is_word(rest.at[0])))
            read_hit(rest, text_trim(before).size, line);
    }
}

/* An outcome must not go missing just because the start of its line is damaged. */
static void read_stray_verdict(Text text, QinLine *line)
{
    if (text.size < sizeof "At trial 0 fault in register R0" || !memchr(text.at, 'A', text.size) ||
        !text_skip_past(&text, "At trial "))
        return;
    read_verdict(text, line);
    line->flaw = line->flaw ? line->flaw : "the start of the line is damaged; the rest is read";
}

void gpuqin_split(Text text, QinLine *line)
{
    *line = (QinLine){.trial = -1, .value = -1, .other = -1};
    line->begins_record = text_take(&text, "INFO");
    text = text_trim_end(text);
    while (text.size && is_blank(text.at[0]))
        text = text_after(text, 1);
    if (RARELY(text.size && !text.at[0]))
        line->flaw = "NUL bytes, as a crash of the machine leaves them; skipped";
    else if (!line->begins_record || !read_record(text, line))
        read_reply(text, line);
    if (!line->kind && !line->flaw)
        read_stray_verdict(text, line);
}
