#include "base/utf8.h"
#include "query/choices.h"
#include "query/node.h"

/* Evaluation recurses, with a batch of cells on the stack at each level. */
enum { TALLEST = 100 };

typedef struct {
    Expression *expression;
    Text source, rest;
    Error *error;
    bool failed;
    int nesting;
} Parser;

enum { LOOSEST, BIND_OR, BIND_AND, BIND_NOT, BIND_COMPARE, BIND_SUM, BIND_PRODUCT, BIND_SIGN };

/* Longer spellings come before their beginnings. */
static const struct Operator {
    const char *spelling;
    int binding;
    NodeKind kind;
    unsigned outcomes;
} OPERATORS[] = {
    {"or", BIND_OR, NODE_OR, 0},
    {"||", BIND_OR, NODE_OR, 0},
    {"and", BIND_AND, NODE_AND, 0},
    {"&&", BIND_AND, NODE_AND, 0},
    {"=~", BIND_COMPARE, NODE_MATCH, IF_EQUAL},
    {"~", BIND_COMPARE, NODE_MATCH, IF_EQUAL},
    {"!~", BIND_COMPARE, NODE_MATCH, 0},
    {"==", BIND_COMPARE, NODE_COMPARE, IF_EQUAL},
    {"=", BIND_COMPARE, NODE_COMPARE, IF_EQUAL},
    {"!=", BIND_COMPARE, NODE_COMPARE, IF_LESS | IF_GREATER},
    {"<=", BIND_COMPARE, NODE_COMPARE, IF_LESS | IF_EQUAL},
    {">=", BIND_COMPARE, NODE_COMPARE, IF_GREATER | IF_EQUAL},
    {"<", BIND_COMPARE, NODE_COMPARE, IF_LESS},
    {">", BIND_COMPARE, NODE_COMPARE, IF_GREATER},
    {"+", BIND_SUM, NODE_ARITHMETIC, 0},
    {"-", BIND_SUM, NODE_ARITHMETIC, 0},
    {"*", BIND_PRODUCT, NODE_ARITHMETIC, 0},
    {"/", BIND_PRODUCT, NODE_ARITHMETIC, 0},
};

/* After a mistake, parsing goes on with nothing left to read, so no caller has to check. */
static void mark_mistake(Parser *parser, const char *at, const char *message)
{
    if (!parser->failed) {
        error_set(parser->error, ERROR_USAGE, "%s", message);
        parser->error->position = (size_t)(at - parser->source.at) + 1;
    }
    parser->failed = true;
    parser->rest = text_after(parser->rest, parser->rest.size);
}

static Node *new_node(Parser *parser, NodeKind kind, Node *left, Node *right)
{
    Node *node = arena_get(&parser->expression->arena, sizeof *node);
    *node =
        (Node){.kind = kind, .left = left, .right = right, .at = left ? left->at : parser->rest.at};
    node->height = 1 + MAX(left ? left->height : 0, right ? right->height : 0);
    if (node->height > TALLEST)
        mark_mistake(parser, parser->rest.at, "the expression is too deep");
    return node;
}

static Node *new_constant(Parser *parser, Cell value)
{
    Node *node = new_node(parser, NODE_CONSTANT, NULL, NULL);
    node->constant = value;
    return node;
}

static bool accept(Parser *parser, const char *spelling)
{
    Text rest = parser->rest = text_trim(parser->rest);
    if (!text_take(&rest, spelling) || (is_word(spelling[0]) && rest.size && is_word(rest.at[0])))
        return false;
    parser->rest = text_trim(rest);
    return true;
}

static void expect(Parser *parser, const char *spelling, const char *message)
{
    if (!accept(parser, spelling))
        mark_mistake(parser, parser->rest.at, message);
}

/* In a pattern, a backslash is kept unless it is there for the delimiter. */
static Text take_quoted(Parser *parser, bool pattern)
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
        mark_mistake(parser, start,
                     pattern ? "this pattern is never closed" : "this quote is never closed");
    return (Text){text, size};
}

static Text take_name(Parser *parser)
{
    if (text_starts(parser->rest, "`"))
        return take_quoted(parser, false);
    Text name = {parser->rest.at, 0};
    while (name.size < parser->rest.size &&
           (is_word(name.at[name.size]) || name.at[name.size] & 0x80))
        name.size++;
    parser->rest = text_after(parser->rest, name.size);
    return name;
}

static void describe(Node *node, const Column *column)
{
    node->textual = column->unit < UNIT_FLAG;
    node->flag = column->unit == UNIT_FLAG;
    node->dimension = column->unit == UNIT_INSTANT || column->unit == UNIT_SPAN ? DIMENSION_TIME
                      : column->unit == UNIT_BYTES                              ? DIMENSION_SIZE
                                                                                : DIMENSION_NONE;
}

/* Where a text column was just compared, a bare word needs no quotes. */
static Node *parse_name(Parser *parser, NodeKind kind, bool may_be_text)
{
    const Vocabulary *vocabulary = &parser->expression->vocabulary;
    const Column *columns = kind == NODE_AT ? vocabulary->at_columns : vocabulary->columns;
    Node *node = new_node(parser, kind, NULL, NULL);
    Text name = take_name(parser);
    Error error;
    int column = column_find(columns, kind == NODE_AT ? vocabulary->at_count : vocabulary->count,
                             name, &error);
    if (!name.size) {
        mark_mistake(parser, node->at, "a column, a number or a quoted text is expected here");
    } else if (may_be_text && (column < 0 || columns[column].unit != UNIT_TEXT)) {
        node->kind = NODE_CONSTANT;
        node->constant = cell_text(text_keep(&parser->expression->arena, name));
        node->textual = true;
    } else if (column < 0) {
        mark_mistake(parser, node->at, error.message);
    } else {
        node->column = (size_t)column;
        describe(node, &columns[column]);
        parser->expression->columns |=
            column_bit(kind == NODE_AT ? vocabulary->at_key : node->column);
    }
    return node;
}

static Node *parse_number(Parser *parser)
{
    Node *node = new_constant(parser, NO_CELL);
    Quantity quantity;
    if (!units_take(&parser->rest, &quantity)) {
        mark_mistake(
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

static Node *as_number(Parser *parser, Node *node)
{
    if (node->kind >= NODE_COMPARE || node->textual)
        mark_mistake(parser, node->at, "a number is expected here");
    return node;
}

static Node *as_condition(Parser *parser, Node *node)
{
    if (node->kind >= NODE_COMPARE)
        return node;
    if (!node->flag)
        mark_mistake(parser, parser->rest.at,
                     "a comparison such as > 2ms or ~ /Wait/ is expected here");
    Node *test = new_node(parser, NODE_COMPARE, node, new_constant(parser, cell_number(0)));
    test->outcomes = IF_GREATER;
    return test;
}

static Node *parse_at(Parser *parser)
{
    int64_t sample = 0;
    if (!parser->expression->vocabulary.at)
        mark_mistake(parser, parser->rest.at, "at() is for the memory view");
    expect(parser, "(", "( is expected here");
    if (!number_take_signed(&parser->rest, &sample))
        mark_mistake(parser, parser->rest.at, "a sample number is expected here, as in at(0, rss)");
    expect(parser, ",", "a comma is expected here, as in at(0, rss)");
    Node *node = parse_name(parser, NODE_AT, false);
    node->constant = cell_number(sample);
    expect(parser, ")", ") is expected here");
    return node;
}

static Node *parse_bracketed(Parser *parser)
{
    Node *inner = parse_from(parser, LOOSEST, false);
    expect(parser, ")", ") is expected here");
    return inner;
}

static Node *parse_operand(Parser *parser, bool may_be_text)
{
    if (accept(parser, "("))
        return parse_bracketed(parser);
    if (accept(parser, "not") || accept(parser, "!"))
        return new_node(parser, NODE_NOT, as_condition(parser, parse_from(parser, BIND_NOT, false)),
                        NULL);
    Node *node = new_constant(parser, cell_number(0));
    char first = parser->rest.size ? parser->rest.at[0] : '\0';
    if (accept(parser, "-")) {
        node = new_node(parser, NODE_ARITHMETIC, node,
                        as_number(parser, parse_from(parser, BIND_SIGN, false)));
        node->operation = '-';
        node->dimension = node->right->dimension;
    } else if (!may_be_text && accept(parser, "abs")) {
        expect(parser, "(", "( is expected here");
        node = new_node(parser, NODE_ABSOLUTE, as_number(parser, parse_bracketed(parser)), NULL);
        node->dimension = node->left->dimension;
    } else if (!may_be_text && accept(parser, "at")) {
        node = parse_at(parser);
    } else if (!may_be_text && (accept(parser, "true") || accept(parser, "false"))) {
        node->constant = cell_number(first == 't');
        node->flag = true;
    } else if (first == '"' || first == '\'') {
        node->constant = cell_text(take_quoted(parser, false));
        node->textual = true;
    } else {
        node = is_digit(first) || first == '.' ? parse_number(parser)
                                               : parse_name(parser, NODE_COLUMN, may_be_text);
    }
    return node;
}

static Node *new_match(Parser *parser, Node *subject, Text source, const char *at)
{
    Expression *expression = parser->expression;
    Node *node = new_node(parser, NODE_MATCH, subject, NULL);
    Error error;
    node->pattern = pattern_new(source, &error);
    if (!node->pattern) {
        mark_mistake(parser, MIN(at + error.position - 1, text_end(parser->source)), error.message);
        return node;
    }
    pattern_remember(node->pattern, expression->vocabulary.names);
    *PUSH(expression->patterns) = node->pattern;
    return node;
}

static const Column *column_of(const Parser *parser, const Node *node)
{
    return node->kind == NODE_COLUMN && !parser->failed
               ? &parser->expression->vocabulary.columns[node->column]
               : NULL;
}

static Node *parse_match(Parser *parser, Node *subject, bool positive)
{
    const char *at = parser->rest.at;
    bool quoted = parser->rest.size && (*at == '/' || *at == '"' || *at == '\'');
    Text source = quoted ? take_quoted(parser, true) : take_name(parser);
    if (subject->kind >= NODE_COMPARE || (!quoted && !source.size))
        mark_mistake(parser, at, "a pattern such as /Wait/ is expected here, after a column");
    Node *node = new_match(parser, subject, source, at + quoted);
    const Column *column = column_of(parser, subject);
    Error error;
    if (column && !choices_match(column, node->pattern, source, &error))
        mark_mistake(parser, at, error.message);
    return positive ? node : new_node(parser, NODE_NOT, node, NULL);
}

static void check_dimensions(Parser *parser, Node *node)
{
    Dimension left = node->left->dimension, right = node->right->dimension;
    if (node->operation == '*' || node->operation == '/') {
        node->dimension = !right ? left : !left && node->operation == '*' ? right : DIMENSION_NONE;
        return;
    }
    if (left && right && left != right)
        mark_mistake(parser, node->right->at, "a time and a size cannot be mixed");
    node->dimension = left ? left : right;
}

static void check_choice(Parser *parser, const Node *subject, const Node *value)
{
    const Column *column = column_of(parser, subject);
    Error error;
    if (column && value->kind == NODE_CONSTANT && !choices_have(column, value->constant, &error))
        mark_mistake(parser, value->at, error.message);
}

static void check_comparison(Parser *parser, Node *node)
{
    const Node *left = node->left, *right = node->right;
    if (left->kind >= NODE_COMPARE || right->kind >= NODE_COMPARE)
        mark_mistake(parser, right->at, "comparisons cannot be chained; join them with 'and'");
    bool typed = column_of(parser, left) && column_of(parser, left)->flags & COLUMN_SUBJECT;
    bool orders = node->outcomes != IF_EQUAL && node->outcomes != (IF_LESS | IF_GREATER);
    if ((left->dimension && right->textual && cell_kind(right->constant)) ||
        (left->textual && right->dimension) ||
        (typed && left->textual && !right->textual && orders))
        mark_mistake(parser, right->at, "text cannot be compared with a number");
    if (!orders) {
        check_choice(parser, left, right);
        check_choice(parser, right, left);
    }
    check_dimensions(parser, node);
}

static Node *parse_right(Parser *parser, Node *left, const struct Operator *operator)
{
    if (operator->kind == NODE_MATCH)
        return parse_match(parser, left, operator->outcomes);
    if (operator->kind >= NODE_AND)
        left = as_condition(parser, left);
    Node *right =
        parse_from(parser, operator->binding, operator->kind == NODE_COMPARE && left->textual);
    if (operator->kind >= NODE_AND)
        return new_node(parser, operator->kind, left, as_condition(parser, right));
    if (operator->kind == NODE_COMPARE) {
        Node *node = new_node(parser, NODE_COMPARE, left, right);
        node->outcomes = operator->outcomes;
        check_comparison(parser, node);
        return node;
    }
    Node *node =
        new_node(parser, NODE_ARITHMETIC, as_number(parser, left), as_number(parser, right));
    node->operation = operator->spelling[0];
    check_dimensions(parser, node);
    return node;
}

static const struct Operator *accept_operator(Parser *parser, int binding)
{
    for (size_t i = 0; i < COUNT(OPERATORS); i++)
        if (OPERATORS[i].binding > binding && accept(parser, OPERATORS[i].spelling))
            return &OPERATORS[i];
    return NULL;
}

/* Parses for as long as the operators bind tighter than `binding`. */
static Node *parse_from(Parser *parser, int binding, bool may_be_text)
{
    if (++parser->nesting > TALLEST)
        mark_mistake(parser, parser->rest.at, "the expression is too deep");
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
        mark_mistake(parser, parser->rest.at, "an operator or the end is expected here");
    return root;
}

Expression *expression_condition(Text source, const Vocabulary *vocabulary, Error *error)
{
    Parser parser = begin(source, vocabulary, error);
    return end(&parser, as_condition(&parser, parse_whole(&parser)));
}

Expression *expression_number(Text source, const Vocabulary *vocabulary, Error *error)
{
    Parser parser = begin(source, vocabulary, error);
    return end(&parser, as_number(&parser, parse_whole(&parser)));
}

Expression *expression_matching(Text pattern, ColumnSet columns, bool negated,
                                const Vocabulary *vocabulary, Error *error)
{
    Parser parser = begin(pattern, vocabulary, error);
    parser.expression->columns = columns;
    Node *first = new_match(&parser, new_constant(&parser, NO_CELL), pattern, pattern.at),
         *root = NULL;
    for (; columns; columns &= columns - 1) {
        Node *match =
            new_node(&parser, NODE_MATCH, new_node(&parser, NODE_COLUMN, NULL, NULL), NULL);
        match->left->column = (size_t)__builtin_ctzll(columns);
        match->pattern = first->pattern;
        root = root ? new_node(&parser, NODE_OR, root, match) : match;
    }
    root = root ? root : first;
    return end(&parser, negated ? new_node(&parser, NODE_NOT, root, NULL) : root);
}

void expression_explain(Error *error, const char *option, Text source, size_t offset)
{
    enum { SHOWN_BYTES = 300 };
    size_t position = MIN(error->position + offset, source.size + 1);
    size_t column = utf8_width((Text){source.at, position - 1}) + 1;
    error_set(error, ERROR_USAGE, "%s, column %zu: %s\n  %.*s\n  %*s", option, column,
              error->message, (int)MIN(source.size, SHOWN_BYTES), source.at,
              (int)MIN(column, SHOWN_BYTES), "^");
    error->position = position;
}

void expression_free(Expression *expression)
{
    if (!expression)
        return;
    EACH (pattern, expression->patterns)
        pattern_free(*pattern);
    free((void *)expression->patterns.at);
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

void expression_add_literal(Buffer *buffer, Cell cell)
{
    if (cell_kind(cell) == CELL_NUMBER || cell_kind(cell) == CELL_REAL) {
        cell_add_exact(buffer, cell);
        return;
    }
    Text text = cell_as_text(cell);
    buffer_byte(buffer, '"');
    for (size_t i = 0; i < text.size; i++) {
        if (text.at[i] == '"' || text.at[i] == '\\')
            buffer_byte(buffer, '\\');
        buffer_byte(buffer, text.at[i]);
    }
    buffer_byte(buffer, '"');
}
