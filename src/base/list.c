#include "base/list.h"

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool escapes(Text text, size_t at, char separator)
{
    return text.at[at] == '\\' && at + 1 < text.size &&
           (text.at[at + 1] == separator || text.at[at + 1] == '\\' || is_space(text.at[at + 1]));
}

Text list_cut(Text *list, char separator)
{
    Text item = {list->at, 0};
    while (item.size < list->size && list->at[item.size] != separator)
        item.size += 1U + escapes(*list, item.size, separator);
    *list = text_after(*list, MIN(item.size + 1, list->size));
    return item;
}

void list_add_meant(Buffer *name, Text item, char separator)
{
    size_t at = 0, end = name->count;
    while (at < item.size && is_space(item.at[at]))
        at++;
    for (; at < item.size; at++) {
        bool bare_space = is_space(item.at[at]);
        at += escapes(item, at, separator);
        buffer_byte(name, item.at[at]);
        end = bare_space ? end : name->count;
    }
    name->count = end;
}

void list_add_spelled(Buffer *list, Text name, char separator)
{
    for (size_t at = 0; at < name.size; at++) {
        char byte = name.at[at];
        if (byte == separator || byte == '\\' || (is_space(byte) && (!at || at + 1 == name.size)))
            buffer_byte(list, '\\');
        buffer_byte(list, byte);
    }
}

static Text cut_word(Text *rest)
{
    return text_trim(text_cut(rest, ','));
}

static Text cut_name(Text *rest)
{
    return list_cut(rest, ',');
}

static Text cut_formula(Text *sources)
{
    Text source = {sources->at, 0};
    for (bool quoted = false;
         source.size < sources->size && (quoted || source.at[source.size] != ';'); source.size++) {
        if (quoted && source.at[source.size] == '\\' && source.size + 1 < sources->size)
            source.size++;
        else
            quoted ^= source.at[source.size] == '`';
    }
    *sources = text_after(*sources, MIN(source.size + 1, sources->size));
    return text_trim(source);
}

static const TextList *split(const char *text, Text (*cut)(Text *rest), Arena *arena)
{
    if (!text)
        return NULL;
    Text whole = text_keep(arena, text_of(text));
    size_t count = 0;
    for (Text rest = whole; rest.size; count++)
        cut(&rest);
    TextList *list = arena_get(arena, sizeof *list + count * sizeof *list->at);
    *list = (TextList){.text = whole.at, .count = count};
    for (size_t i = 0; i < count; i++)
        list->at[i] = cut(&whole);
    return list;
}

const TextList *list_of_words(const char *text, Arena *arena)
{
    return split(text, cut_word, arena);
}

const TextList *list_of_names(const char *text, Arena *arena)
{
    return split(text, cut_name, arena);
}

const TextList *list_of_formulas(const char *text, Arena *arena)
{
    return split(text, cut_formula, arena);
}

bool list_has(const TextList *list, Text word)
{
    for (size_t i = 0; i < list_count(list); i++)
        if (text_equal(list->at[i], word))
            return true;
    return false;
}

const TextList *list_toggled(const TextList *list, const char *word, Arena *arena)
{
    Buffer text = {0};
    for (size_t i = 0; i < list_count(list); i++)
        if (!text_is(list->at[i], word))
            buffer_format(&text, ",%.*s", WHOLE(list->at[i]));
    if (!list_has(list, text_of(word)))
        buffer_format(&text, ",%s", word);
    const TextList *toggled =
        text.count > 1 ? list_of_words(buffer_terminated(&text) + 1, arena) : NULL;
    buffer_free(&text);
    return toggled;
}
