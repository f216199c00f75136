#include "query/typing.h"

#include "query/choices.h"

void typing_from_column(Node *node, const Column *column)
{
    node->textual = column->unit < UNIT_FLAG;
    node->flag = column->unit == UNIT_FLAG;
    node->dimension = column->unit == UNIT_INSTANT || column->unit == UNIT_SPAN ? DIMENSION_TIME
                      : column->unit == UNIT_BYTES                              ? DIMENSION_SIZE
                                                                                : DIMENSION_NONE;
}

Node *typing_as_number(Parser *parser, Node *node)
{
    if (node->kind >= NODE_COMPARE || node->textual)
        parser_fail(parser, node->at, "a number is expected here");
    return node;
}

Node *typing_as_condition(Parser *parser, Node *node)
{
    if (node->kind >= NODE_COMPARE)
        return node;
    if (!node->flag)
        parser_fail(parser, parser->rest.at,
                    "a comparison such as > 2ms or ~ /Wait/ is expected here");
    Node *test = parser_node(parser, NODE_COMPARE, node, parser_constant(parser, cell_number(0)));
    test->outcomes = IF_GREATER;
    return test;
}

const Column *typing_column_of(const Parser *parser, const Node *node)
{
    return node->kind == NODE_COLUMN && !parser->failed
               ? &parser->expression->vocabulary.columns[node->column]
               : NULL;
}

void typing_check_dimensions(Parser *parser, Node *node)
{
    Dimension left = node->left->dimension, right = node->right->dimension;
    if (node->operation == '*' || node->operation == '/') {
        node->dimension = !right ? left : !left && node->operation == '*' ? right : DIMENSION_NONE;
        return;
    }
    if (left && right && left != right)
        parser_fail(parser, node->right->at, "a time and a size cannot be mixed");
    node->dimension = left ? left : right;
}

static void check_choice(Parser *parser, const Node *subject, const Node *value)
{
    const Column *column = typing_column_of(parser, subject);
    Error error;
    if (column && value->kind == NODE_CONSTANT && !choices_have(column, value->constant, &error))
        parser_fail(parser, value->at, error.message);
}

void typing_check_comparison(Parser *parser, Node *node)
{
    const Node *left = node->left, *right = node->right;
    if (left->kind >= NODE_COMPARE || right->kind >= NODE_COMPARE)
        parser_fail(parser, right->at, "comparisons cannot be chained; join them with 'and'");
    bool typed =
        typing_column_of(parser, left) && typing_column_of(parser, left)->flags & COLUMN_SUBJECT;
    bool orders = node->outcomes != IF_EQUAL && node->outcomes != (IF_LESS | IF_GREATER);
    if ((left->dimension && right->textual && cell_kind(right->constant)) ||
        (left->textual && right->dimension) ||
        (typed && left->textual && !right->textual && orders))
        parser_fail(parser, right->at, "text cannot be compared with a number");
    if (!orders) {
        check_choice(parser, left, right);
        check_choice(parser, right, left);
    }
    typing_check_dimensions(parser, node);
}
