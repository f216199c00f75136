#include "ui/tui/terminfo.h"

#include <term.h>

typedef struct {
    const char *name, *value;
} Capability;

/* What ECMA-48 and xterm have in common with nearly every emulator. */
static const Capability STRINGS[] = {
    {"cr", "\r"},
    {"clear", "\033[H\033[2J"},
    {"el", "\033[K"},
    {"ed", "\033[J"},
    {"cup", "\033[%i%p1%d;%p2%dH"},
    {"civis", "\033[?25l"},
    {"cnorm", "\033[?25h"},
    {"bold", "\033[1m"},
    {"dim", "\033[2m"},
    {"rev", "\033[7m"},
    {"smul", "\033[4m"},
    {"sgr0", "\033[m"},
    {"smcup", "\033[?1049h"},
    {"rmcup", "\033[?1049l"},
    {"smkx", "\033[?1h"},
    {"rmkx", "\033[?1l"},
    {"op", "\033[39;49m"},
    {"setaf", "\033[%?%p1%{8}%<%t3%p1%d%e38;5;%p1%d%;m"},
    {"setab", "\033[%?%p1%{8}%<%t4%p1%d%e48;5;%p1%d%;m"},
    {"kcuu1", "\033OA"},
    {"kcud1", "\033OB"},
    {"kcuf1", "\033OC"},
    {"kcub1", "\033OD"},
    {"khome", "\033OH"},
    {"kend", "\033OF"},
    {"kpp", "\033[5~"},
    {"knp", "\033[6~"},
    {"kdch1", "\033[3~"},
    {"kcbt", "\033[Z"},
    {"kf1", "\033OP"},
    {"kmous", "\033[M"},
};

enum {
    MAGIC = 0432,
    ABSENT = 0xffff,
    FLAGS = 6,
    NUMBERS = 15,
    AUTO_MARGIN = 1,
    LATE_NEWLINE = 4,
    COLOURS_AT = 13,
    PAIRS_AT = 14
};

static void add_short(Buffer *bytes, size_t value)
{
    buffer_byte(bytes, (char)(value & 255));
    buffer_byte(bytes, (char)(value >> 8));
}

/* The compiled format of term(5). */
static void compile(Buffer *entry, const char *name)
{
    Buffer offsets = {0}, strings = {0};
    for (size_t i = 0; strnames[i]; i++) {
        const Capability *known = STRINGS;
        while (known < STRINGS + COUNT(STRINGS) && strcmp(known->name, strnames[i]) != 0)
            known++;
        add_short(&offsets, known < STRINGS + COUNT(STRINGS) ? strings.count : ABSENT);
        if (known < STRINGS + COUNT(STRINGS))
            buffer_add(&strings, (Text){known->value, strlen(known->value) + 1});
    }
    const size_t header[] = {MAGIC,   strlen(name) + 1,  FLAGS,
                             NUMBERS, offsets.count / 2, strings.count};
    for (size_t i = 0; i < COUNT(header); i++)
        add_short(entry, header[i]);
    buffer_add(entry, (Text){name, strlen(name) + 1});
    for (size_t i = 0; i < FLAGS; i++)
        buffer_byte(entry, (char)(i == AUTO_MARGIN || i == LATE_NEWLINE));
    buffer_repeat(entry, '\0', entry->count % 2);
    for (size_t i = 0; i < NUMBERS; i++)
        add_short(entry, i == COLOURS_AT ? 256 : i == PAIRS_AT ? INT16_MAX : ABSENT);
    buffer_add(entry, buffer_text(&offsets));
    buffer_add(entry, buffer_text(&strings));
    buffer_free(&offsets);
    buffer_free(&strings);
}

void terminfo_describe(Buffer *value, const char *name)
{
    Buffer entry = {0};
    compile(&entry, name);
    buffer_string(value, "hex:");
    EACH (byte, entry)
        buffer_format(value, "%02x", (uint8_t)*byte);
    buffer_free(&entry);
}
