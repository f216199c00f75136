#include "trace/names.h"

void names_init(Names *names)
{
    *names = (Names){0};
    *PUSH(names->list) = (NameInfo){.text = TEXT(""), .plain = true};
}

static bool is_plain(Text text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_word(text.at[i]) && !(i && text.at[i] && strchr(" .-:/()#", text.at[i])))
            return false;
    return text.at[text.size - 1] != ' ';
}

Name names_add(Names *names, Text text)
{
    if (!text.size)
        return NO_NAME;
    uint64_t *id = dict_put(&names->ids, 0, text);
    if (!*id) {
        *id = names->list.count;
        *PUSH(names->list) =
            (NameInfo){.text = text_keep(&names->text, text), .plain = is_plain(text)};
    }
    return (Name)*id;
}

Name names_find(const Names *names, Text text)
{
    const uint64_t *id = dict_find(&names->ids, 0, text);
    return id ? (Name)*id : NO_NAME;
}

void names_free(Names *names)
{
    free(names->list.at);
    dict_free(&names->ids);
    arena_free(&names->text);
}
