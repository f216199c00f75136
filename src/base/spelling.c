#include "base/spelling.h"

#include "base/demangle.h"
#include "base/signature.h"

static bool is_of_symbol(char byte)
{
    return is_word(byte) || byte == '.';
}

/* Nearly all texts are turned away here. */
static bool may_be_mangled(Text text)
{
    for (size_t i = 0; i + 3 < text.size; i++) {
        const char *at = text.at + i;
        if (*at == '_' &&
            (at[1] == 'Z' || memcmp(at, "_MOD", 4) == 0 || memcmp(at, "_mp_", 4) == 0))
            return true;
    }
    return false;
}

bool spelling_may_differ(Text text)
{
    return text.size > SIGNATURE_ROOM || may_be_mangled(text);
}

/* The next word, or else what comes before it. The full stop of a sentence is not part of one. */
static Text take_piece(Text *rest)
{
    bool word = is_word(rest->at[0]);
    size_t size = 1;
    while (size < rest->size && (word ? is_of_symbol(rest->at[size]) : !is_word(rest->at[size])))
        size++;
    while (word && rest->at[size - 1] == '.')
        size--;
    Text piece = {rest->at, size};
    *rest = text_after(*rest, size);
    return piece;
}

static void add_signature(Buffer *buffer, Text signature, Spelling spelling)
{
    if (spelling == SPELLING_WHOLE)
        buffer_add(buffer, signature);
    else if (spelling == SPELLING_APART)
        signature_add_apart(buffer, signature);
    else
        (spelling == SPELLING_BARE ? signature_add_bare : signature_add_brief)(buffer, signature);
}

static bool add_word(Buffer *buffer, Text word, Spelling spelling)
{
    Buffer signature = {0};
    if (demangle_cxx(&signature, word)) {
        add_signature(buffer, buffer_text(&signature), spelling);
        buffer_free(&signature);
        return true;
    }
    Procedure found = demangle_fortran(word);
    if (found.module.size && spelling <= SPELLING_BRIEF) {
        buffer_add(buffer, found.module);
        buffer_string(buffer, "::");
    }
    buffer_add(buffer, found.module.size ? found.procedure : word);
    return found.module.size;
}

bool spelling_add(Buffer *buffer, Text text, Spelling spelling)
{
    if (may_be_mangled(text)) {
        bool any = false;
        while (text.size)
            any |= add_word(buffer, take_piece(&text), spelling);
        return any;
    }
    /* What the file has spelled out is shown as it is, unless it is too long. */
    bool shortened =
        (text.size > SIGNATURE_ROOM || spelling == SPELLING_BARE) && signature_is_one(text);
    add_signature(buffer, text, shortened ? spelling : SPELLING_WHOLE);
    return shortened;
}

bool spelling_any(Text text, bool (*accept)(void *context, Text spelled), void *context)
{
    if (!may_be_mangled(text) && !signature_is_one(text))
        return false;
    Buffer spelled = {0};
    bool accepted = false;
    for (Spelling spelling = 0; spelling < SPELLINGS && !accepted; spelling++) {
        spelled.count = 0;
        accepted = spelling_add(&spelled, text, spelling) && accept(context, buffer_text(&spelled));
    }
    buffer_free(&spelled);
    return accepted;
}

static bool is_typed(void *typed, Text spelled)
{
    return text_equal(*(Text *)typed, spelled);
}

bool spelling_is(Text text, Text typed)
{
    return text_equal(text, typed) || spelling_any(text, is_typed, &typed);
}

typedef struct {
    Pattern *pattern;
    size_t worker;
} Matcher;

static bool is_matched(void *context, Text spelled)
{
    const Matcher *matcher = context;
    return pattern_match(matcher->pattern, spelled, matcher->worker);
}

bool spelling_matches(Text text, Pattern *pattern, size_t worker)
{
    return pattern_match(pattern, text, worker) ||
           spelling_any(text, is_matched, &(Matcher){pattern, worker});
}
