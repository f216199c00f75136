/* A parsed expression. Only the parser and the evaluator include this. */
#pragma once

#include "query/expression.h"

typedef enum {
    NODE_COLUMN,
    NODE_CONSTANT,
    NODE_AT,
    NODE_ABSOLUTE,
    NODE_ARITHMETIC,
    NODE_COMPARE, /* this and all that follow are conditions */
    NODE_MATCH,
    NODE_NOT,
    NODE_AND,
    NODE_OR,
} NodeKind;

/* The outcomes for which a comparison holds. */
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4 };

/* By the tag of a cell that is empty or a name: 0 until it has been tested, and then 1 more than
 * the outcome. */
typedef _Atomic uint8_t *Answers;

typedef struct Node {
    NodeKind kind;
    struct Node *left, *right;
    size_t column;
    Cell constant;
    char operation;
    unsigned outcomes;
    Pattern *pattern;
    Answers answers; /* of a match, or of a test whether a text equals the right side */
    /* For the parser */
    Dimension dimension;
    bool textual, flag;
    int height;
    const char *at;
} Node;

struct Expression {
    Node *root;
    Vocabulary vocabulary;
    ColumnSet columns;
    ARRAY(Pattern *) patterns;
    ARRAY(Answers) answers;
    Arena arena;
};
