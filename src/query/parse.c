/* The grammar of the expression language. */
#include "query/choices.h"
#include "query/typing.h"

enum { LOOSEST, BIND_OR, BIND_AND, BIND_NOT, BIND_COMPARE, BIND_SUM, BIND_PRODUCT, BIND_SIGN };

/* Longer spellings come before their beginnings. */
static const struct Operator {
    const char *spelling;
    int binding;
    NodeKind kind;
    unsigned outcomes;
} OPERATORS[] = {
    {.spelling = "or", .binding = BIND_OR, .kind = NODE_OR},
    {.spelling = "||", .binding = BIND_OR, .kind = NODE_OR},
    {.spelling = "and", .binding = BIND_AND, .kind = NODE_AND},
    {.spelling = "&&", .binding = BIND_AND, .kind = NODE_AND},
    {.spelling = "=~", .binding = BIND_COMPARE, .kind = NODE_MATCH, .outcomes = IF_EQUAL},
    {.spelling = "~", .binding = BIND_COMPARE, .kind = NODE_MATCH, .outcomes = IF_EQUAL},
    {.spelling = "!~", .binding = BIND_COMPARE, .kind = NODE_MATCH},
    {.spelling = "==", .binding = BIND_COMPARE, .kind = NODE_COMPARE, .outcomes = IF_EQUAL},
    {.spelling = "=", .binding = BIND_COMPARE, .kind = NODE_COMPARE, .outcomes = IF_EQUAL},
    {.spelling = "!=",
     .binding = BIND_COMPARE,
     .kind = NODE_COMPARE,
     .outcomes = IF_LESS | IF_GREATER},
    {.spelling = "<=",
     .binding = BIND_COMPARE,
     .kind = NODE_COMPARE,
     .outcomes = IF_LESS | IF_EQUAL},
    {.spelling = ">=",
     .binding = BIND_COMPARE,
     .kind = NODE_COMPARE,
     .outcomes = IF_GREATER | IF_EQUAL},
    {.spelling = "<", .binding = BIND_COMPARE, .kind = NODE_COMPARE, .outcomes = IF_LESS},
    {.spelling = ">", .binding = BIND_COMPARE, .kind = NODE_COMPARE, .outcomes = IF_GREATER},
    {.spelling = "+", .binding = BIND_SUM, .kind = NODE_ARITHMETIC},
    {.spelling = "-", .binding = BIND_SUM, .kind = NODE_ARITHMETIC},
    {.spelling = "*", .binding = BIND_PRODUCT, .kind = NODE_ARITHMETIC},
    {.spelling = "/", .binding = BIND_PRODUCT, .kind = NODE_ARITHMETIC},
};

/* Where a text column was just compared, a bare word needs no quotes. */
static Node *parse_name(Parser *parser, NodeKind kind, bool may_be_text)
{
    const Vocabulary *vocabulary = &parser->expression->vocabulary;
    const Column *columns = kind == NODE_AT ? vocabulary->at_columns : vocabulary->columns;
    Node *node = parser_node(parser, kind, NULL, NULL);
    Text name = parser_take_name(parser);
    Error error;
    int column = column_find(columns, kind == NODE_AT ? vocabulary->at_count : vocabulary->count,
                             name, &error);
    if (!name.size) {
        parser_fail(parser, node->at, "a column, a number or a quoted text is expected here");
    } else if (may_be_text && (column < 0 || columns[column].unit != UNIT_TEXT)) {
        node->kind = NODE_CONSTANT;
        node->constant = cell_text(text_keep(&parser->expression->arena, name));
        node->textual = true;
    } else if (column < 0) {
        parser_fail(parser, node->at, error.message);
    } else {
        node->column = (size_t)column;
        typing_from_column(node, &columns[column]);
        parser->expression->columns |=
            column_bit(kind == NODE_AT ? vocabulary->at_key : node->column);
    }
    return node;
}

static Node *parse_number(Parser *parser)
{
    Node *node = parser_constant(parser, NO_CELL);
    Quantity quantity;
    if (!units_take(&parser->rest, &quantity)) {
        parser_fail(
            parser, node->at,
            "unknown unit; there are ns, us, ms, s, min, h, B, kB, MB, GB, KiB, MiB, GiB and %");
        return node;
    }
    Decimal value = decimal_shortest(quantity.value);
    const Wide limit = (Wide)1 << 95;
    bool exact = value.decimals < 40 &&
                 decimal_scale(value, MAX(value.decimals, 0), &value.digits) &&
                 value.digits < limit;
    node->constant = exact ? cell_decimal(value.digits, MAX(value.decimals, 0))
                           : cell_real(decimal_real(quantity.value));
    node->dimension = quantity.dimension == DIMENSION_PERCENT ? DIMENSION_NONE : quantity.dimension;
    return node;
}

static Node *parse_from(Parser *parser, int binding, bool may_be_text);

static Node *parse_at(Parser *parser)
{
    int64_t sample = 0;
    if (!parser->expression->vocabulary.at)
        parser_fail(parser, parser->rest.at, "at() is for the memory view");
    parser_expect(parser, "(", "( is expected here");
    if (!number_take_signed(&parser->rest, &sample))
        parser_fail(parser, parser->rest.at, "a sample number is expected here, as in at(0, rss)");
    parser_expect(parser, ",", "a comma is expected here, as in at(0, rss)");
    Node *node = parse_name(parser, NODE_AT, false);
    node->constant = cell_number(sample);
    parser_expect(parser, ")", ") is expected here");
    return node;
}

static Node *parse_bracketed(Parser *parser)
{
    Node *inner = parse_from(parser, LOOSEST, false);
    parser_expect(parser, ")", ") is expected here");
    return inner;
}

static Node *parse_operand(Parser *parser, bool may_be_text)
{
    if (parser_accept(parser, "("))
        return parse_bracketed(parser);
    if (parser_accept(parser, "not") || parser_accept(parser, "!"))
        return parser_node(parser, NODE_NOT,
                           typing_as_condition(parser, parse_from(parser, BIND_NOT, false)), NULL);
    Node *node = parser_constant(parser, cell_number(0));
    char first = parser->rest.size ? parser->rest.at[0] : '\0';
    if (parser_accept(parser, "-")) {
        node = parser_node(parser, NODE_ARITHMETIC, node,
                           typing_as_number(parser, parse_from(parser, BIND_SIGN, false)));
        node->operation = '-';
        node->dimension = node->right->dimension;
    } else if (!may_be_text && parser_accept(parser, "abs")) {
        parser_expect(parser, "(", "( is expected here");
        node = parser_node(parser, NODE_ABSOLUTE, typing_as_number(parser, parse_bracketed(parser)),
                           NULL);
        node->dimension = node->left->dimension;
    } else if (!may_be_text && parser_accept(parser, "at")) {
        node = parse_at(parser);
    } else if (!may_be_text && (parser_accept(parser, "true") || parser_accept(parser, "false"))) {
        node->constant = cell_number(first == 't');
        node->flag = true;
    } else if (first == '"' || first == '\'') {
        node->constant = cell_text(parser_take_quoted(parser, false));
        node->textual = true;
    } else {
        node = is_digit(first) || first == '.' ? parse_number(parser)
                                               : parse_name(parser, NODE_COLUMN, may_be_text);
    }
    return node;
}

static Answers new_answers(Expression *expression)
{
    Answers answers = memory_zeroed(expression->vocabulary.names + 1, 1 << TAG_BITS);
    *PUSH(expression->answers) = answers;
    return answers;
}

static Node *new_comparison(Parser *parser, Node *left, Node *right, unsigned outcomes)
{
    Node *node = parser_node(parser, NODE_COMPARE, left, right);
    node->outcomes = outcomes;
    typing_check_comparison(parser, node);
    if (outcomes != IF_EQUAL && outcomes != (IF_LESS | IF_GREATER))
        return node;
    if (cell_kind(left->constant) == CELL_TEXT) {
        node->left = right;
        node->right = left;
    }
    if (cell_kind(node->right->constant) == CELL_TEXT)
        node->answers = new_answers(parser->expression);
    return node;
}

static Node *new_match(Parser *parser, Node *subject, Text source, const char *at)
{
    Expression *expression = parser->expression;
    Node *node = parser_node(parser, NODE_MATCH, subject, NULL);
    Error error;
    node->pattern = pattern_new(source, &error);
    if (!node->pattern) {
        parser_fail(parser, MIN(at + error.position - 1, text_end(parser->source)), error.message);
        return node;
    }
    node->answers = new_answers(expression);
    *PUSH(expression->patterns) = node->pattern;
    return node;
}

static Node *parse_match(Parser *parser, Node *subject, bool positive)
{
    const char *at = parser->rest.at;
    bool quoted = parser->rest.size && (*at == '/' || *at == '"' || *at == '\'');
    Text source = quoted ? parser_take_quoted(parser, true) : parser_take_name(parser);
    if (subject->kind >= NODE_COMPARE || (!quoted && !source.size))
        parser_fail(parser, at, "a pattern such as /Wait/ is expected here, after a column");
    Node *node = new_match(parser, subject, source, at + quoted);
    const Column *column = typing_column_of(parser, subject);
    Error error;
    if (column && !choices_match(column, node->pattern, source, &error))
        parser_fail(parser, at, error.message);
    return positive ? node : parser_node(parser, NODE_NOT, node, NULL);
}

static Node *parse_right(Parser *parser, Node *left, const struct Operator *operator)
{
    if (operator->kind == NODE_MATCH)
        return parse_match(parser, left, operator->outcomes);
    if (operator->kind >= NODE_AND)
        left = typing_as_condition(parser, left);
    Node *right =
        parse_from(parser, operator->binding, operator->kind == NODE_COMPARE && left->textual);
    if (operator->kind >= NODE_AND)
        return parser_node(parser, operator->kind, left, typing_as_condition(parser, right));
    if (operator->kind == NODE_COMPARE)
        return new_comparison(parser, left, right, operator->outcomes);
    Node *node = parser_node(parser, NODE_ARITHMETIC, typing_as_number(parser, left),
                             typing_as_number(parser, right));
    node->operation = operator->spelling[0];
    typing_check_dimensions(parser, node);
    return node;
}

static const struct Operator *accept_operator(Parser *parser, int binding)
{
    for (size_t i = 0; i < COUNT(OPERATORS); i++)
        if (OPERATORS[i].binding > binding && parser_accept(parser, OPERATORS[i].spelling))
            return &OPERATORS[i];
    return NULL;
}

/* Parses for as long as the operators bind tighter than `binding`. */
static Node *parse_from(Parser *parser, int binding, bool may_be_text)
{
    if (++parser->nesting > TALLEST)
        parser_fail(parser, parser->rest.at, "the expression is too deep");
    Node *node = parse_operand(parser, may_be_text);
    for (const struct Operator *operator; (operator= accept_operator(parser, binding));)
        node = parse_right(parser, node, operator);
    parser->nesting--;
    return node;
}

static Parser begin(Text source, const Vocabulary *vocabulary, Error *error)
{
    Expression *expression = NEW(Expression, 1);
    expression->vocabulary = *vocabulary;
    return (Parser){.expression = expression, .source = source, .rest = source, .error = error};
}

static Expression *end(Parser *parser, Node *root)
{
    parser->expression->root = root;
    if (!parser->failed)
        return parser->expression;
    expression_free(parser->expression);
    return NULL;
}

static Node *parse_whole(Parser *parser)
{
    Node *root = parse_from(parser, LOOSEST, false);
    if (parser->rest.size)
        parser_fail(parser, parser->rest.at, "an operator or the end is expected here");
    return root;
}

Expression *expression_condition(Text source, const Vocabulary *vocabulary, Error *error)
{
    Parser parser = begin(source, vocabulary, error);
    return end(&parser, typing_as_condition(&parser, parse_whole(&parser)));
}

Expression *expression_number(Text source, const Vocabulary *vocabulary, Error *error)
{
    Parser parser = begin(source, vocabulary, error);
    return end(&parser, typing_as_number(&parser, parse_whole(&parser)));
}

Expression *expression_matching(Text pattern, ColumnSet columns, bool negated,
                                const Vocabulary *vocabulary, Error *error)
{
    Parser parser = begin(pattern, vocabulary, error);
    parser.expression->columns = columns;
    Node *first = new_match(&parser, parser_constant(&parser, NO_CELL), pattern, pattern.at),
         *root = NULL;
    for (; columns; columns &= columns - 1) {
        Node *match =
            parser_node(&parser, NODE_MATCH, parser_node(&parser, NODE_COLUMN, NULL, NULL), NULL);
        match->left->column = (size_t)__builtin_ctzll(columns);
        match->pattern = first->pattern;
        match->answers = first->answers;
        root = root ? parser_node(&parser, NODE_OR, root, match) : match;
    }
    root = root ? root : first;
    return end(&parser, negated ? parser_node(&parser, NODE_NOT, root, NULL) : root);
}

void expression_free(Expression *expression)
{
    if (!expression)
        return;
    EACH (pattern, expression->patterns)
        pattern_free(*pattern);
    free((void *)expression->patterns.at);
    EACH (answers, expression->answers)
        free((void *)*answers);
    free((void *)expression->answers.at);
    arena_free(&expression->arena);
    free(expression);
}

bool expression_is_meant(Text source, const Vocabulary *vocabulary)
{
    Error ignored;
    Expression *expression = expression_condition(source, vocabulary, &ignored);
    expression_free(expression);
    bool compares = false;
    for (size_t i = 0; i < source.size; i++)
        compares |= source.at[i] && strchr("<>=~", source.at[i]) && !text_find(source, "(?");
    return expression || compares;
}
