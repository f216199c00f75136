#include "trace/names.h"

#include "base/escape.h"
#include "base/spelling.h"
#include "base/utf8.h"

void names_init(Names *names)
{
    *names = (Names){0};
    *PUSH(names->list) = (NameInfo){.text = TEXT(""), .plainness = PLAIN_FOR_ALL};
}

static bool is_plain(Text text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_word(text.at[i]) && !(i && text.at[i] && strchr(" .-:/()#", text.at[i])))
            return false;
    return text.at[text.size - 1] != ' ';
}

static NameInfo info_of(Text text)
{
    Plainness plainness = !is_plain(text) ? PLAIN_NOWHERE
                          : spelling_may_differ(text) || escape_markdown_spares(text) < text.size
                              ? PLAIN_FOR_PROGRAMS
                              : PLAIN_FOR_ALL;
    return (NameInfo){.text = text, .plainness = (uint8_t)plainness};
}

Name names_add(Names *names, Text text)
{
    if (!text.size)
        return NO_NAME;
    uint64_t *id = dict_put(&names->ids, 0, text);
    if (!*id) {
        *id = names->list.count;
        *PUSH(names->list) = info_of(text_keep(&names->text, text));
    }
    return (Name)*id;
}

typedef struct {
    Names *names;
    NameSpeller *speller;
    const void *context;
    char *texts; /* `stride` bytes for each item */
    size_t stride;
    Ids *ids;
    atomic_bool any_known;
} Adding;

/* The new names are made past the end of the list, so that they can still be given up. */
static void spell_item(void *context, size_t item, size_t worker)
{
    (void)worker;
    Adding *adding = context;
    Names *names = adding->names;
    char *at = adding->texts + item * adding->stride;
    Text text = {at, adding->speller(adding->context, item, at)};
    at[text.size] = '\0';
    adding->ids->at[item] = (Name)(names->list.count + item);
    names->list.at[adding->ids->at[item]] = info_of(text);
    if (names_find(names, text))
        adding->any_known = true;
}

static void enter_item(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Adding *adding = context;
    Name id = adding->ids->at[item];
    dict_put_new(&adding->names->ids, 0, adding->names->list.at[id].text, id);
}

void names_add_all(Names *names, NameSpeller *speller, const void *context, size_t longest,
                   Ids *ids, Work *work)
{
    Adding adding = {.names = names,
                     .speller = speller,
                     .context = context,
                     .texts = arena_get(&names->text, ids->count * (longest + 1)),
                     .stride = longest + 1,
                     .ids = ids};
    RESERVE(names->list, ids->count);
    work_all(work, ids->count, spell_item, &adding);
    if (adding.any_known) {
        for (size_t item = 0; item < ids->count; item++)
            ids->at[item] = names_add(names, names->list.at[ids->at[item]].text);
        return;
    }
    dict_reserve(&names->ids, ids->count);
    work_all(work, ids->count, enter_item, &adding);
    names->ids.count += ids->count;
    names->list.count += ids->count;
}

Name names_find(const Names *names, Text text)
{
    const uint64_t *id = dict_find(&names->ids, 0, text);
    return id ? (Name)*id : NO_NAME;
}

static bool is_misencoded(const NameInfo *info)
{
    return info->plainness == PLAIN_NOWHERE && !utf8_is_valid(info->text);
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
