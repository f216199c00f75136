#include "trace/names.h"

#include "base/utf8.h"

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

void names_reserve(Names *names, size_t more)
{
    dict_reserve(&names->ids, more);
    RESERVE(names->list, more);
}

Name names_find(const Names *names, Text text)
{
    const uint64_t *id = dict_find(&names->ids, 0, text);
    return id ? (Name)*id : NO_NAME;
}

static bool is_misencoded(const NameInfo *info)
{
    return !info->plain && !utf8_is_valid(info->text);
}

static void spell(Buffer *buffer, Text text)
{
    for (buffer->count = 0; text.size;)
        utf8_add(buffer, utf8_take(&text));
}

void names_check(Names *names, Problems *problems, Place place)
{
    for (; names->checked < names->list.count; names->checked++) {
        const NameInfo *info = &names->list.at[names->checked];
        if (is_misencoded(info))
            problems_add(problems, PROBLEM_ENCODING, place,
                         "the name '%.*s' is not UTF-8; its stray bytes are shown in hexadecimal. "
                         "Convert the file with iconv",
                         SHOWN(info->text));
    }
}

void names_finish(Names *names, Problems *problems)
{
    names_check(names, problems, 0);
    Buffer spelled = {0};
    for (Name id = 0; problems_count(problems, PROBLEM_ENCODING) && id < names->list.count; id++) {
        NameInfo *info = &names->list.at[id];
        if (!is_misencoded(info))
            continue;
        spell(&spelled, info->text);
        info->text = text_keep(&names->text, buffer_text(&spelled));
        uint64_t *known = dict_put(&names->ids, 0, info->text);
        *known = *known ? *known : id;
    }
    buffer_free(&spelled);
}

void names_free(Names *names)
{
    free(names->list.at);
    dict_free(&names->ids);
    arena_free(&names->text);
}
