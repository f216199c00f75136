#include "parsers/chrome/json.h"

#include "base/utf8.h"

static const char *take_string(JsonText *json, const char *at, JsonValue *value)
{
    const char *first = ++at;
    value->form = JSON_STRING;
    while ((at = scan_to_quote(at)) < json->end && *at != '"') {
        bool escapes = *at == '\\';
        value->form = escapes ? JSON_ESCAPED : value->form;
        json->control = escapes ? json->control : at;
        at += 1 + escapes;
    }
    if (at >= json->end)
        return json_fail(json, at);
    value->text = text_between(first, at);
    return at + 1;
}

static const char *take_nested(JsonText *json, const char *at, JsonValue *value)
{
    Nesting nesting = {0};
    const char *end = scan_brackets(json->scanner, text_between(at, json->end), &nesting);
    if (end && !nesting.is_mismatched && !nesting.is_too_deep) {
        *value = (JsonValue){text_between(at, end), JSON_NESTED};
        return end;
    }
    json->failure = !end ? JSON_CUT : nesting.is_too_deep ? JSON_TOO_DEEP : JSON_DAMAGED;
    return NULL;
}

static bool is_in_word(char byte)
{
    return is_word(byte) || byte == '-' || byte == '.' || byte == '+' || byte == '/';
}

static bool is_known_word(Text word)
{
    if (text_is(word, "true") || text_is(word, "false") || text_is(word, "null"))
        return true;
    for (size_t i = 0; i < word.size; i++)
        if (!is_digit(word.at[i]) && !strchr("-+.eE", word.at[i]))
            return false;
    return is_digit(word.at[word.size - 1]);
}

static const char *take_bare(JsonText *json, const char *at, JsonValue *value)
{
    const char *end = at;
    while (is_in_word(*end))
        end++;
    if (end == at || end >= json->end)
        return json_fail(json, end);
    *value = (JsonValue){text_between(at, end), JSON_BARE};
    if (!is_known_word(value->text))
        json->odd_word = value->text;
    return end;
}

const char *json_take_any(JsonText *json, const char *at, JsonValue *value)
{
    at = json_skip_blanks(at);
    if (*at == '"')
        return take_string(json, at, value);
    return *at == '[' || *at == '{' ? take_nested(json, at, value) : take_bare(json, at, value);
}

const char *json_take_key(JsonText *json, const char *at, JsonValue *key)
{
    at = json_skip_blanks(at);
    at = *at == '"' ? take_string(json, at, key) : json_fail(json, at);
    if (!at)
        return NULL;
    at = json_skip_blanks(at);
    if (*at != ':')
        return json_fail(json, at);
    at = json_skip_blanks(at + 1);
    return at < json->end ? at : json_fail(json, at);
}

/* Removes the like of \u00e9 from the front of the text. */
static bool take_code(Text *text, uint32_t *code)
{
    enum { LENGTH = 6 };
    if (text->size < LENGTH || !text_starts(*text, "\\u"))
        return false;
    *code = 0;
    for (const char *digit = text->at + 2; digit < text->at + LENGTH; digit++) {
        if (!is_digit(*digit) && (!is_letter(*digit) || (*digit | 32) > 'f'))
            return false;
        *code = *code * 16 + (uint32_t)(is_digit(*digit) ? *digit - '0' : (*digit | 32) - 'a' + 10);
    }
    *text = text_after(*text, LENGTH);
    return true;
}

static uint32_t join_surrogates(uint32_t code, Text *rest)
{
    enum { HIGH = 0xd800, LOW = 0xdc00, EACH_HALF = 0x400 };
    Text after = *rest;
    uint32_t low;
    if (code - HIGH < EACH_HALF && take_code(&after, &low) && low - LOW < EACH_HALF) {
        *rest = after;
        return 0x10000 + (code - HIGH) * EACH_HALF + low - LOW;
    }
    return code - HIGH < 2 * EACH_HALF ? REPLACEMENT : code;
}

/* An escape that JSON does not have stays as it is, as in a path of Windows. */
static void unescape(Text text, Buffer *out)
{
    static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    for (const char *escape; (escape = memchr(text.at, '\\', text.size));) {
        buffer_add(out, text_between(text.at, escape));
        text = text_between(escape, text_end(text));
        const char *letter = text.size > 1 ? memchr(LETTERS, escape[1], sizeof LETTERS - 1) : NULL;
        uint32_t code;
        if (take_code(&text, &code)) {
            utf8_add(out, join_surrogates(code, &text));
        } else {
            buffer_byte(out, *(letter ? &MEANINGS[letter - LETTERS] : escape));
            text = text_after(text, letter ? 2 : 1);
        }
    }
    buffer_add(out, text);
}

static void drop_blanks(Text text, Buffer *out)
{
    char *next = buffer_room(out, text.size);
    bool in_string = false, is_escaped = false;
    for (const char *at = text.at; at < text_end(text); at++) {
        in_string ^= *at == '"' && !is_escaped;
        is_escaped = *at == '\\' && !is_escaped;
        *next = *at;
        next += in_string || !is_blank(*at);
    }
    out->count = (size_t)(next - out->at);
}

Text json_spell(JsonValue value, Buffer *scratch)
{
    if (value.form < JSON_ESCAPED)
        return value.text.at ? value.text : TEXT("");
    scratch->count = 0;
    (value.form == JSON_ESCAPED ? unescape : drop_blanks)(value.text, scratch);
    return buffer_text(scratch);
}

bool json_whole(JsonValue value, int64_t *number)
{
    Text text = value.text;
    text.size -= value.form == JSON_BARE && text.size > 2 && text_ends(text, ".0") ? 2 : 0;
    return text.size && number_signed(text, number);
}

JsonWalk json_walk(const Scanner *scanner, JsonValue nested)
{
    if (nested.form != JSON_NESTED)
        return (JsonWalk){0};
    return (JsonWalk){
        {scanner, text_end(nested.text)}, nested.text.at + 1, nested.text.at[0] == '{'};
}

bool json_next(JsonWalk *walk)
{
    const char *at = walk->at ? json_skip_blanks(walk->at) : NULL;
    if (!at || at >= walk->json.end)
        return false;
    at += *at == ',';
    at = walk->has_keys ? json_take_key(&walk->json, at, &walk->key) : at;
    walk->at = at ? json_take_any(&walk->json, at, &walk->value) : NULL;
    return walk->at;
}

JsonValue json_member(const Scanner *scanner, JsonValue object, const char *key)
{
    for (JsonWalk walk = json_walk(scanner, object); json_next(&walk);)
        if (text_is(walk.key.text, key))
            return walk.value;
    return (JsonValue){0};
}

bool json_has_key(Text head, const char *quoted_key)
{
    while (text_skip_past(&head, quoted_key)) {
        while (head.size && is_blank(head.at[0]))
            head = text_after(head, 1);
        if (text_starts(head, ":"))
            return true;
    }
    return false;
}
