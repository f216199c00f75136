#include "base/signature.h"

#define ANONYMOUS "(anonymous namespace)::"
#define LEFT_OUT "..."

enum { DEEPEST = 64, DEEPEST_SHOWN = 4 };

static const char OPENERS[] = "<([{", CLOSERS[] = ">)]}";

/* A word, an operator's whole name, or one other byte. */
typedef struct {
    Text text;
    size_t depth; /* of the lists around it; a bracket lies outside its own */
    bool opens;
} Token;

typedef struct {
    Text rest;
    char awaited[DEEPEST];
    size_t depth;
    bool after_name, broken;
} Tokens;

static size_t token_size(Text rest)
{
    if (text_starts(rest, ANONYMOUS))
        return strlen(ANONYMOUS);
    if (text_starts(rest, "::"))
        return 2;
    size_t size = 0;
    while (size < rest.size && is_word(rest.at[size]))
        size++;
    if (!text_is((Text){rest.at, size}, "operator"))
        return MAX(size, 1);
    if (text_starts(text_after(rest, size), "()") || text_starts(text_after(rest, size), "[]"))
        return size + 2;
    while (size < rest.size && rest.at[size] && strchr("<>=!+-*/%&|^~,", rest.at[size]))
        size++;
    return size + (size < rest.size && rest.at[size] == ' ');
}

static bool tokens_next(Tokens *tokens, Token *token)
{
    if (!tokens->rest.size)
        return false;
    *token = (Token){{tokens->rest.at, token_size(tokens->rest)}, tokens->depth, false};
    tokens->rest = text_after(tokens->rest, token->text.size);
    char first = token->text.at[0];
    const char *opener = token->text.size == 1 && first ? strchr(OPENERS, first) : NULL;
    /* After anything but a name, < is a comparison. */
    if (opener && (first != '<' || tokens->after_name)) {
        token->opens = tokens->depth < DEEPEST;
        tokens->broken |= !token->opens;
        if (token->opens)
            tokens->awaited[tokens->depth++] = CLOSERS[opener - OPENERS];
    } else if (tokens->depth && first == tokens->awaited[tokens->depth - 1]) {
        token->depth = --tokens->depth;
    }
    tokens->after_name = is_word(first) || first == ']';
    return true;
}

typedef struct {
    Text result, name;
    Text arguments; /* with their brackets */
    Text tail;      /* such as const, or [clone ._omp_fn.0] */
    bool sound;     /* its brackets pair up, and its name has no blank outside them */
} Parts;

/* The last list in round brackets, unless a name follows it, as that of a lambda does. */
static Text find_arguments(Text signature, bool *balanced)
{
    Tokens tokens = {.rest = signature};
    const char *from = NULL, *to = text_end(signature);
    for (Token token; tokens_next(&tokens, &token);) {
        if (!token.depth && text_is(token.text, "("))
            from = token.text.at;
        else if (!token.depth && text_is(token.text, ")"))
            to = text_end(token.text);
        else if (!token.depth && text_is(token.text, "::"))
            from = NULL;
    }
    *balanced = !tokens.depth && !tokens.broken;
    return from && from < to && *balanced ? text_between(from, to)
                                          : text_after(signature, signature.size);
}

static Parts parts_of(Text signature)
{
    Parts parts = {0};
    parts.arguments = find_arguments(signature, &parts.sound);
    parts.name = text_between(signature.at, parts.arguments.at);
    parts.tail = text_between(text_end(parts.arguments), text_end(signature));
    const char *blank = NULL;
    Tokens tokens = {.rest = parts.name};
    for (Token token; tokens_next(&tokens, &token);)
        if (!token.depth && text_is(token.text, " ") && !text_starts(tokens.rest, "const::"))
            blank = token.text.at;
    /* Only a template's symbol has its return type, but profilers add one to any kernel. */
    bool returns =
        parts.arguments.size && (text_ends(parts.name, ">") || text_starts(parts.name, "void "));
    if (blank && returns) {
        parts.result = text_between(signature.at, blank);
        parts.name = text_between(blank + 1, parts.arguments.at);
    }
    parts.sound &= !blank || returns;
    return parts;
}

bool signature_is_one(Text name)
{
    if (!name.size ||
        (!text_ends(name, ")") && !text_ends(name, ">") && !text_ends(name, " const")))
        return false;
    /* Python's frames and the like have paths, quotes or dots in them. */
    for (size_t i = 0; i < name.size; i++)
        if (!is_word(name.at[i]) && (!name.at[i] || !strchr("<>()[]{}:,*&#~+-=!| ", name.at[i])))
            return false;
    Parts parts = parts_of(name);
    return parts.sound && parts.name.size &&
           (parts.result.size || text_find(name, "::") || text_ends(parts.name, ">"));
}

/* Without what lies deeper than `deepest`, and without scopes inside its lists. */
static void add_thinned(Buffer *buffer, Text name, size_t deepest)
{
    Tokens tokens = {.rest = name};
    for (Token token; tokens_next(&tokens, &token);) {
        bool scope = text_is(token.text, ANONYMOUS) ||
                     (token.depth && is_word(token.text.at[0]) && text_take(&tokens.rest, "::"));
        bool padding = text_is(token.text, " ") && text_starts(tokens.rest, ">");
        if (token.depth <= deepest && !scope && !padding)
            buffer_add(buffer, token.text);
        if (token.opens && token.depth == deepest && !text_starts(tokens.rest, ")"))
            buffer_string(buffer, LEFT_OUT);
    }
}

static void add_name(Buffer *buffer, Text name, size_t room)
{
    size_t start = buffer->count;
    buffer_add(buffer, name);
    for (size_t deepest = DEEPEST_SHOWN + 1; buffer->count - start > room && deepest--;) {
        buffer->count = start;
        add_thinned(buffer, name, deepest);
    }
}

void signature_add_brief(Buffer *buffer, Text signature)
{
    Parts parts = parts_of(signature);
    Text arguments = parts.arguments, none = TEXT("(" LEFT_OUT ")");
    if (parts.name.size + arguments.size > SIGNATURE_ROOM && arguments.size > none.size)
        arguments = none;
    add_name(buffer, parts.name, SIGNATURE_ROOM - arguments.size);
    buffer_add(buffer, arguments);
    buffer_add(buffer, parts.tail);
}

void signature_add_bare(Buffer *buffer, Text signature)
{
    Parts parts = parts_of(signature);
    add_name(buffer, parts.name, SIGNATURE_ROOM);
    /* A clone is other code than its function: an OpenMP region, say. */
    const char *clone = text_find(parts.tail, " [");
    if (clone)
        buffer_add(buffer, text_between(clone, text_end(parts.tail)));
}

/* A lambda goes by the function that it is in. */
static void add_without_lambdas(Buffer *buffer, Text name)
{
    Tokens tokens = {.rest = name};
    size_t hidden_from = SIZE_MAX; /* the depth of the list that is being left out */
    for (Token token; tokens_next(&tokens, &token);) {
        if (hidden_from != SIZE_MAX)
            hidden_from = token.depth == hidden_from ? SIZE_MAX : hidden_from;
        else if (token.opens && token.depth &&
                 (text_is(token.text, "(") || text_is(token.text, "{")))
            hidden_from = token.depth;
        else if (text_is(token.text, " ") && text_take(&tokens.rest, "const::"))
            continue;
        else if (!text_is(token.text, "::") && !text_is(token.text, ANONYMOUS) &&
                 !(token.depth && text_is(token.text, "operator()")) &&
                 !(is_word(token.text.at[0]) && text_starts(tokens.rest, "::")))
            buffer_add(buffer, token.text);
    }
}

void signature_add_apart(Buffer *buffer, Text signature)
{
    Parts parts = parts_of(signature);
    Buffer name = {0};
    add_without_lambdas(&name, parts.name);
    size_t start = buffer->count, deepest = DEEPEST_SHOWN;
    do {
        buffer->count = start;
        add_thinned(buffer, buffer_text(&name), deepest);
    } while (buffer->count - start > (size_t)2 * SIGNATURE_ROOM && deepest--);
    buffer_string(buffer, parts.arguments.size ? "(" LEFT_OUT ")" : "");
    buffer_add(buffer, parts.tail);
    buffer_free(&name);
}
