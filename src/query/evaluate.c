/* Evaluates one node at a time over a batch of rows. */
#include "base/spelling.h"
#include "query/node.h"

#include <math.h>
#include <stdatomic.h>

/* Columns and constants are read where they lie. */
typedef struct {
    const Cell *at;
    size_t stride;
} Values;

static Cell absolute(Cell value)
{
    return cell_compare(value, cell_number(0)) < 0 ? cell_calculate('-', cell_number(0), value)
                                                   : value;
}

static Values evaluate(const Expression *expression, const Node *node, CellRows rows, Cell *room)
{
    if (node->kind == NODE_COLUMN)
        return (Values){rows.cells + node->column, rows.stride};
    if (node->kind == NODE_CONSTANT)
        return (Values){&node->constant, 0};
    const Vocabulary *vocabulary = &expression->vocabulary;
    if (node->kind == NODE_AT) {
        for (size_t i = 0; i < rows.count; i++)
            room[i] = vocabulary->at(vocabulary->context,
                                     rows.cells[i * rows.stride + vocabulary->at_key],
                                     (int64_t)node->constant.low, node->column);
        return (Values){room, 1};
    }
    Cell more[BATCH_ROWS];
    Values left = evaluate(expression, node->left, rows, room);
    Values right = node->right ? evaluate(expression, node->right, rows, more) : left;
    bool varies = left.stride || right.stride;
    /* Backwards, since a constant operand may lie in the first cell of `room`. */
    for (size_t i = varies ? rows.count : 1; i--;) {
        Cell a = left.at[i * left.stride];
        room[i] = node->right ? cell_calculate(node->operation, a, right.at[i * right.stride])
                              : absolute(a);
    }
    return (Values){room, varies};
}

/* An empty cell equals the empty text, and is neither more nor less than anything. */
static bool holds_slowly(unsigned outcomes, Cell a, Cell b)
{
    bool both_text = cell_kind(a) == CELL_TEXT && cell_kind(b) == CELL_TEXT;
    bool differs = outcomes == (IF_LESS | IF_GREATER);
    if (!a.tag || !b.tag)
        return a.tag == b.tag ? outcomes == IF_EQUAL : differs;
    if (both_text && (outcomes == IF_EQUAL || differs))
        return text_equal(cell_as_text(a), cell_as_text(b)) != differs;
    if (!both_text && (cell_kind(a) == CELL_TEXT || cell_kind(b) == CELL_TEXT)) {
        double x = cell_as_real(a), y = cell_as_real(b);
        return isnan(x) || isnan(y) ? differs : outcomes >> (ORDER(x, y) + 1) & 1;
    }
    int order = cell_compare(a, b);
    return outcomes >> (ORDER(order, 0) + 1) & 1;
}

/* The same value with the other's decimals, if that is exact, so that they compare quickly. */
static Cell matching_decimals(Cell constant, Cell other)
{
    if (cell_kind(constant) != CELL_NUMBER || cell_kind(other) != CELL_NUMBER ||
        constant.tag == other.tag)
        return constant;
    Cell sum = cell_calculate('+', constant, cell_decimal(0, cell_as_decimal(other).decimals));
    return cell_kind(sum) == CELL_NUMBER ? sum : constant;
}

/* Whether some spelling of the text matches the node's pattern, or equals its right side. */
static inline bool text_fits(const Expression *expression, const Node *node, Cell cell,
                             size_t worker)
{
    Name name = cell_as_name(cell);
    _Atomic uint8_t *known =
        name && name < expression->vocabulary.names ? &node->answers[cell.tag] : NULL;
    uint8_t answer = known ? atomic_load_explicit(known, memory_order_relaxed) : 0;
    if (answer)
        return answer - 1;
    bool fits = node->pattern
                    ? spelling_matches(cell_as_text(cell), node->pattern, worker)
                    : spelling_is(cell_as_text(cell), cell_as_text(node->right->constant));
    if (known)
        atomic_store_explicit(known, 1 + fits, memory_order_relaxed);
    return fits;
}

static void compare(const Expression *expression, const Node *node, CellRows rows, uint8_t *results)
{
    Cell first[BATCH_ROWS], second[BATCH_ROWS];
    Values left = evaluate(expression, node->left, rows, first),
           right = evaluate(expression, node->right, rows, second);
    Cell constant = matching_decimals(right.at[0], left.at[0]);
    right.at = right.stride ? right.at : &constant;
    for (size_t i = 0; i < rows.count; i++) {
        const Cell *a = &left.at[i * left.stride], *b = &right.at[i * right.stride];
        if (a->tag == b->tag && cell_kind(*a) == CELL_NUMBER && a->high == b->high)
            results[i] = node->outcomes >> (ORDER(a->low, b->low) + 1) & 1;
        else if (node->answers && cell_kind(*a) == CELL_TEXT)
            results[i] =
                text_fits(expression, node, *a, rows.worker) == (node->outcomes == IF_EQUAL);
        else
            results[i] = holds_slowly(node->outcomes, *a, *b);
    }
}

__attribute__((noinline)) static bool matches_slowly(const Expression *expression, const Node *node,
                                                     Cell subject, size_t worker, Buffer *spelled)
{
    if (cell_kind(subject) == CELL_TEXT)
        return text_fits(expression, node, subject, worker);
    spelled->count = 0;
    cell_add_exact(spelled, subject);
    bool fits = pattern_match(node->pattern, buffer_text(spelled), worker);
    if (!subject.tag)
        atomic_store_explicit(&node->answers[CELL_NONE], 1 + fits, memory_order_relaxed);
    return fits;
}

/* Nearly every cell is empty, or has a name that was tested before. */
static void match(const Expression *expression, const Node *node, CellRows rows, uint8_t *results)
{
    Cell room[BATCH_ROWS];
    Values subjects = evaluate(expression, node->left, rows, room);
    Answers answers = node->answers;
    size_t last = expression->vocabulary.names << TAG_BITS;
    Buffer spelled = {0};
    for (size_t i = 0; i < rows.count; i++, subjects.at += subjects.stride) {
        uint32_t tag = subjects.at->tag;
        uint8_t answer =
            RARELY(tag > last) ? 0 : atomic_load_explicit(&answers[tag], memory_order_relaxed);
        results[i] = RARELY(!answer)
                         ? matches_slowly(expression, node, *subjects.at, rows.worker, &spelled)
                         : answer - 1;
    }
    buffer_free(&spelled);
}

/* Eight at a time, as far as that goes. */
static void combine(NodeKind kind, uint8_t *results, const uint8_t *others, size_t count)
{
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        uint64_t own = load64(results + i), other = load64(others + i);
        store64(results + i, kind == NODE_AND ? own & other : own | other);
    }
    for (; i < count; i++)
        results[i] = kind == NODE_AND ? results[i] & others[i] : results[i] | others[i];
}

static void test(const Expression *expression, const Node *node, CellRows rows, uint8_t *results)
{
    if (node->kind <= NODE_MATCH) {
        (node->kind == NODE_COMPARE ? compare : match)(expression, node, rows, results);
        return;
    }
    uint8_t others[BATCH_ROWS];
    test(expression, node->left, rows, results);
    if (node->kind == NODE_NOT) {
        for (size_t i = 0; i < rows.count; i++)
            results[i] ^= 1;
    } else if (memchr(results, node->kind == NODE_AND, rows.count)) {
        test(expression, node->right, rows, others);
        combine(node->kind, results, others, rows.count);
    }
}

ColumnSet expression_columns(const Expression *expression)
{
    return expression->columns;
}

void expression_test(const Expression *expression, CellRows rows, uint8_t *results)
{
    if (rows.count)
        test(expression, expression->root, rows, results);
}

void expression_values(const Expression *expression, CellRows rows, Cell *results)
{
    Values values = evaluate(expression, expression->root, rows, results);
    for (size_t i = 0; i < rows.count; i++)
        results[i] = values.at[i * values.stride];
}

bool expression_check(const Expression *expression, Error *error)
{
    EACH (pattern, expression->patterns)
        if (!pattern_check(*pattern, error))
            return false;
    return true;
}
