#include "query/parser.h"

void parser_fail(Parser *parser, const char *at, const char *message)
{
    if (!parser->failed) {
        error_set(parser->error, ERROR_USAGE, "%s", message);
        parser->error->position = (size_t)(at - parser->source.at) + 1;
    }
    parser->failed = true;
    parser->rest = text_after(parser->rest, parser->rest.size);
}

Node *parser_node(Parser *parser, NodeKind kind, Node *left, Node *right)
{
    Node *node = arena_get(&parser->expression->arena, sizeof *node);
    *node =
        (Node){.kind = kind, .left = left, .right = right, .at = left ? left->at : parser->rest.at};
    node->height = 1 + MAX(left ? left->height : 0, right ? right->height : 0);
    if (node->height > TALLEST)
        parser_fail(parser, parser->rest.at, "the expression is too deep");
    return node;
}

Node *parser_constant(Parser *parser, Cell value)
{
    Node *node = parser_node(parser, NODE_CONSTANT, NULL, NULL);
    node->constant = value;
    return node;
}

bool parser_accept(Parser *parser, const char *spelling)
{
    Text rest = parser->rest = text_trim(parser->rest);
    if (!text_take(&rest, spelling) || (is_word(spelling[0]) && rest.size && is_word(rest.at[0])))
        return false;
    parser->rest = text_trim(rest);
    return true;
}

void parser_expect(Parser *parser, const char *spelling, const char *message)
{
    if (!parser_accept(parser, spelling))
        parser_fail(parser, parser->rest.at, message);
}

/* In a pattern, a backslash is kept unless it is there for the delimiter. */
Text parser_take_quoted(Parser *parser, bool pattern)
{
    const char *at = parser->rest.at, *end = text_end(parser->rest), *start = at;
    char quote = *at++, *text = arena_get(&parser->expression->arena, parser->rest.size);
    size_t size = 0;
    for (; at < end && *at != quote; at++) {
        if (*at == '\\' && at + 1 < end && at[1] != quote && (pattern || at[1] != '\\'))
            text[size++] = *at++;
        else if (*at == '\\' && at + 1 < end)
            at++;
        text[size++] = *at;
    }
    parser->rest = text_between(at + (at < end), end);
    if (at == end)
        parser_fail(parser, start,
                    pattern ? "this pattern is never closed" : "this quote is never closed");
    return (Text){text, size};
}

Text parser_take_name(Parser *parser)
{
    if (text_starts(parser->rest, "`"))
        return parser_take_quoted(parser, false);
    Text name = {parser->rest.at, 0};
    while (name.size < parser->rest.size &&
           (is_word(name.at[name.size]) || name.at[name.size] & 0x80))
        name.size++;
    parser->rest = text_after(parser->rest, name.size);
    return name;
}
