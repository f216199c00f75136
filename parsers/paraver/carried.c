#include "parsers/paraver/carried.h"

#define PREFIX "# ranklet carries "
#define END "no more"

static const char *const TITLES[CARRIED_PARTS] = {".prv:", ".pcf:", ".row:"};

/* A byte that is not plain becomes %XX, and a % at the end says that the line goes on. */
static void write_part(const char *title, Text text, Buffer *out)
{
    enum { LONGEST = 200 };
    while (text.size) {
        buffer_format(out, PREFIX "%s", title);
        size_t size = 0;
        for (; size < MIN(text.size, LONGEST) && text.at[size] != '\n'; size++) {
            char byte = text.at[size];
            bool last = size + 1 == text.size || text.at[size + 1] == '\n';
            if (byte < ' ' || byte > '~' || byte == '%' || (byte == ' ' && last))
                buffer_format(out, "%%%02X", (uint8_t)byte);
            else
                buffer_byte(out, byte);
        }
        text = text_after(text, size);
        buffer_string(out, text_take(&text, "\n") ? "\n" : "%\n");
    }
}

void carried_write(const Text parts[CARRIED_PARTS], Buffer *out)
{
    for (size_t part = 0; part < CARRIED_PARTS; part++)
        write_part(TITLES[part], parts[part], out);
    buffer_string(out, PREFIX END "\n");
}

bool carried_is(Text comment)
{
    return text_starts(comment, PREFIX);
}

static int hex_digit(char byte)
{
    return is_digit(byte) ? byte - '0' : (byte - 'A' + 10) & 15;
}

static void read_line(Text line, Buffer *part)
{
    for (size_t i = 0; i < line.size; i++) {
        if (line.at[i] != '%') {
            buffer_byte(part, line.at[i]);
        } else if (i + 2 < line.size) {
            buffer_byte(part, (char)(hex_digit(line.at[i + 1]) << 4 | hex_digit(line.at[i + 2])));
            i += 2;
        } else {
            return;
        }
    }
    buffer_byte(part, '\n');
}

bool carried_read(Carried *carried, Text comment)
{
    if (carried->complete || !text_take(&comment, PREFIX))
        return false;
    carried->complete = text_is(comment, END);
    for (size_t part = 0; part < CARRIED_PARTS; part++) {
        Text line = comment;
        if (text_take(&line, TITLES[part]))
            read_line(line, &carried->parts[part]);
    }
    return carried->complete;
}

void carried_free(Carried *carried)
{
    for (size_t part = 0; part < CARRIED_PARTS; part++)
        buffer_free(&carried->parts[part]);
}
