/* The text of an expression while it is read: its tokens, its nodes and its first mistake. */
#pragma once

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

/* Parsing then goes on with nothing left to read, so no caller has to check. */
void parser_fail(Parser *parser, const char *at, const char *message);
Node *parser_node(Parser *parser, NodeKind kind, Node *left, Node *right);
Node *parser_constant(Parser *parser, Cell value);
/* Takes that token if it comes next. */
bool parser_accept(Parser *parser, const char *spelling);
/* The same, but it is a mistake if it does not. */
void parser_expect(Parser *parser, const char *spelling, const char *message);
Text parser_take_quoted(Parser *parser, bool pattern);
/* A bare word, or any text between backticks. */
Text parser_take_name(Parser *parser);
