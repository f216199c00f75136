#include "parsers/mpich/line.h"

enum { COLUMNS = 8 };

static bool is_integer(Text text)
{
    text_take(&text, "-");
    for (size_t i = 0; i < text.size; i++)
        if (!is_digit(text.at[i]))
            return false;
    return text.size > 0 && text.size < 20;
}

static bool is_time(Text text)
{
    Text whole = text_cut(&text, '.');
    return is_integer(whole) && is_integer(text);
}

static bool is_thread(Text text)
{
    Text id = text_cut(&text, '[');
    text_take(&id, "-");
    for (size_t i = 0; i < id.size; i++)
        if (!is_digit(id.at[i]) && ((id.at[i] | 32) < 'a' || (id.at[i] | 32) > 'f'))
            return false;
    return id.size &&
           (!text.size || (text_ends(text, "]") && is_integer((Text){text.at, text.size - 1})));
}

/* "[2] ", "2: " or "[1,2]<stdout>:" */
static Text take_label(Text *text)
{
    Text rest = *text;
    size_t digits = 0;
    while (digits < rest.size && is_digit(rest.at[digits]))
        digits++;
    if (text_starts(rest, "[") && text_skip_past(&rest, "]")) {
        if (text_starts(rest, "<"))
            text_skip_past(&rest, ">:");
    } else if (digits && text_starts(text_after(rest, digits), ":")) {
        rest = text_after(rest, digits + 1);
    }
    Text label = text_between(text->at, rest.at);
    while (text_take(&rest, " "))
        ;
    *text = rest;
    return label;
}

/* A copy from a web page has blanks for tabs. */
static inline Text take_column(Text *text, bool tabs)
{
    return tabs ? text_cut(text, '\t') : text_word(text);
}

static bool split_columns(Text text, LogLine *line, bool tabs)
{
    line->world = take_column(&text, tabs);
    line->rank = take_column(&text, tabs);
    line->thread = take_column(&text, tabs);
    if (!is_integer(line->world) || !is_integer(line->rank) || !is_thread(line->thread))
        return false;
    line->owner = text_between(line->label.at, text_end(line->thread));
    line->class = take_column(&text, tabs);
    line->time = take_column(&text, tabs);
    line->rest = text;
    line->file = take_column(&text, tabs);
    line->line = take_column(&text, tabs);
    line->message = tabs ? text : text_trim(text);
    return is_integer(line->class) && is_time(line->time) && line->file.size &&
           is_integer(line->line);
}

bool mpich_split(Text text, LogLine *line)
{
    while (text.size && (text.at[0] == ' ' || !text.at[0]))
        text = text_after(text, 1);
    text = text_trim_end(text);
    line->label = take_label(&text);
    return split_columns(text, line, true) || split_columns(text, line, false);
}

bool mpich_split_torn(Text text, LogLine *line)
{
    text = text_trim_end(text);
    const char *tab = text_end(text);
    for (int found = 0; found < COLUMNS - 1 && tab; found++)
        tab = memrchr(text.at, '\t', (size_t)(tab - text.at));
    if (!tab || tab <= text.at + 1)
        return false;
    line->label = (Text){tab - 1, 0};
    return split_columns(text_between(tab - 1, text_end(text)), line, true);
}

Text mpich_function(Text name)
{
    text_take(&name, MPICH_PREFIX);
    return name;
}
