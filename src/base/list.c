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
