/* The types of an expression's nodes. A node of the wrong type fails the parser. */
#pragma once

#include "query/parser.h"

/* Gives the node the type of the column's values. */
void typing_from_column(Node *node, const Column *column);
Node *typing_as_number(Parser *parser, Node *node);
/* A yes-or-no column is a condition by itself. */
Node *typing_as_condition(Parser *parser, Node *node);
/* NULL unless the node is a bare column. */
const Column *typing_column_of(const Parser *parser, const Node *node);
/* For a node with two operands. It also works out whether the result is a time or a size. */
void typing_check_dimensions(Parser *parser, Node *node);
void typing_check_comparison(Parser *parser, Node *node);
