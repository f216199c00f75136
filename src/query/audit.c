/* The condition is worked out again with three truth values, to see which of its comparisons
 * mattered for a row, and whether they had their operands. */
#include "query/audit.h"

#include "query/node.h"

/* In this order, `and` is the least of two and `or` the greatest. */
enum { NO, UNKNOWN, YES };
typedef enum { LACKS_NOTHING, LACKS_VALUE, LACKS_NEEDED } Lack;

/* A comparison counts as made if the tests of text let the row through, whatever the other numbers
 * say. Else `a > 1 and b > 1` would seem to lack both in a table where one row has neither. */
enum { BY_ALL, BY_TEXT, READINGS };

/* A condition within the whole. Its operands come before it. */
typedef struct {
    const Node *node;
    size_t left, right, parent;
    ColumnSet columns;
} Step;

typedef struct {
    uint8_t truth[READINGS][BATCH_ROWS], matters[READINGS][BATCH_ROWS], lack[BATCH_ROWS];
    uint64_t held, made, lacked, needed; /* counts of rows */
} Sheet;

struct Audit {
    const Expression *condition;
    ARRAY(Step) steps;
    size_t jobs;
    Sheet *sheets; /* by worker, and then by step */
};

static bool is_comparison(const Node *node)
{
    return node->kind <= NODE_MATCH;
}

static ColumnSet columns_of(const Node *node)
{
    if (!node)
        return 0;
    return node->kind == NODE_COLUMN ? column_bit(node->column)
           : node->kind == NODE_AT   ? UINT64_MAX
                                     : columns_of(node->left) | columns_of(node->right);
}

static size_t add_steps(Audit *audit, const Node *node)
{
    Step step = {node, .columns = columns_of(node)};
    if (!is_comparison(node)) {
        step.left = add_steps(audit, node->left);
        step.right = node->right ? add_steps(audit, node->right) : step.left;
        audit->steps.at[step.left].parent = audit->steps.at[step.right].parent = audit->steps.count;
    }
    step.parent = audit->steps.count;
    *PUSH(audit->steps) = step;
    return step.parent;
}

Audit *audit_new(const Expression *condition, size_t jobs)
{
    Audit *audit = NEW(Audit, 1);
    *audit = (Audit){condition, .jobs = jobs};
    add_steps(audit, condition->root);
    audit->sheets = NEW(Sheet, jobs * audit->steps.count);
    return audit;
}

void audit_free(Audit *audit)
{
    free(audit->steps.at);
    free(audit->sheets);
    free(audit);
}

static Expression part_of(const Audit *audit, const Node *node)
{
    Expression part = *audit->condition;
    part.root = (Node *)node;
    return part;
}

static Lack lack_if_empty(const Audit *audit, const Node *operand)
{
    unsigned flags = operand->kind == NODE_AT
                         ? (operand->textual ? 0 : COLUMN_NEEDED)
                         : audit->condition->vocabulary.columns[operand->column].flags;
    return flags & COLUMN_NEEDED                       ? LACKS_NEEDED
           : flags & COLUMN_SPARSE || operand->textual ? LACKS_NOTHING
                                                       : LACKS_VALUE;
}

static void find_lack(const Audit *audit, const Node *node, CellRows rows, bool blind,
                      uint8_t *lack)
{
    if (node->left)
        find_lack(audit, node->left, rows, blind, lack);
    if (node->right)
        find_lack(audit, node->right, rows, blind, lack);
    if (node->kind != NODE_COLUMN && node->kind != NODE_AT)
        return;
    uint8_t if_empty = (uint8_t)(blind ? LACKS_VALUE : lack_if_empty(audit, node));
    Expression part = part_of(audit, node);
    Cell values[BATCH_ROWS];
    expression_values(&part, rows, values);
    for (size_t i = 0; i < rows.count; i++)
        lack[i] = values[i].tag ? lack[i] : MAX(lack[i], if_empty);
}

/* The constant in a comparison of a column with one, or NULL. */
static const Node *constant_of(const Node *node)
{
    if (node->kind != NODE_COMPARE)
        return NULL;
    return node->left->kind == NODE_COLUMN && node->right->kind == NODE_CONSTANT   ? node->right
           : node->right->kind == NODE_COLUMN && node->left->kind == NODE_CONSTANT ? node->left
                                                                                   : NULL;
}

static bool asks_if_empty(const Node *node)
{
    return node->kind == NODE_COMPARE &&
           ((node->left->kind == NODE_CONSTANT && !node->left->constant.tag) ||
            (node->right->kind == NODE_CONSTANT && !node->right->constant.tag));
}

static void compare(const Audit *audit, const Node *node, CellRows rows, bool blind, Sheet *sheet)
{
    uint8_t holds[BATCH_ROWS];
    Expression part = part_of(audit, node);
    expression_test(&part, rows, holds);
    memset(sheet->lack, LACKS_NOTHING, rows.count);
    if (blind || !asks_if_empty(node))
        find_lack(audit, node, rows, blind, sheet->lack);
    for (size_t i = 0; i < rows.count; i++) {
        sheet->truth[BY_ALL][i] = sheet->lack[i] ? UNKNOWN : holds[i] ? YES : NO;
        sheet->truth[BY_TEXT][i] = node->left->textual ? sheet->truth[BY_ALL][i] : UNKNOWN;
    }
}

static void combine(NodeKind kind, const uint8_t *left, const uint8_t *right, size_t count,
                    uint8_t *truth)
{
    for (size_t i = 0; i < count; i++)
        truth[i] = kind == NODE_NOT   ? (uint8_t)(YES - left[i])
                   : kind == NODE_AND ? MIN(left[i], right[i])
                                      : MAX(left[i], right[i]);
}

/* Returns the worker's sheets. If `blind`, every empty cell is unknown. */
static Sheet *find_truth(Audit *audit, CellRows rows, bool blind)
{
    Sheet *sheets = audit->sheets + rows.worker * audit->steps.count, *sheet = sheets;
    EACH (step, audit->steps) {
        if (is_comparison(step->node))
            compare(audit, step->node, rows, blind, sheet);
        for (size_t by = 0; !is_comparison(step->node) && by < READINGS; by++)
            combine(step->node->kind, sheets[step->left].truth[by], sheets[step->right].truth[by],
                    rows.count, sheet->truth[by]);
        sheet++;
    }
    return sheets;
}

/* An operand matters where the whole does, unless the other operand settles it. */
static void pass_down(const Step *step, const Sheet *whole, size_t count, Sheet *sheets)
{
    NodeKind kind = step->node->kind;
    int settling = kind == NODE_AND ? NO : kind == NODE_OR ? YES : -1;
    Sheet *left = &sheets[step->left], *right = &sheets[step->right];
    for (size_t by = 0; by < READINGS; by++) {
        for (size_t i = 0; i < count; i++) {
            left->matters[by][i] = whole->matters[by][i] && right->truth[by][i] != settling;
            right->matters[by][i] = whole->matters[by][i] && left->truth[by][i] != settling;
        }
    }
}

static void count_rows(Sheet *sheet, size_t count, const uint8_t *shown)
{
    uint64_t held = 0, made = 0, lacked = 0, needed = 0;
    for (size_t i = 0; i < count; i++) {
        held += shown[i] && sheet->truth[BY_ALL][i] == YES;
        made += sheet->matters[BY_TEXT][i] && !sheet->lack[i];
        lacked += sheet->matters[BY_ALL][i] && sheet->lack[i];
        needed += sheet->matters[BY_ALL][i] && sheet->lack[i] == LACKS_NEEDED;
    }
    sheet->held += held;
    sheet->made += made;
    sheet->lacked += lacked;
    sheet->needed += needed;
}

void audit_rows(Audit *audit, CellRows rows, const uint8_t *shown)
{
    Sheet *sheets = find_truth(audit, rows, false), *root = &sheets[audit->steps.count - 1];
    /* A row that the condition catches, as `not x < 1` does one without x, has not slipped by. */
    uint8_t caught[BATCH_ROWS];
    expression_test(audit->condition, rows, caught);
    for (size_t i = 0; i < rows.count; i++) {
        root->matters[BY_ALL][i] = shown[i] && !caught[i];
        root->matters[BY_TEXT][i] = shown[i];
    }
    for (size_t index = audit->steps.count; index--;) {
        if (!is_comparison(audit->steps.at[index].node))
            pass_down(&audit->steps.at[index], &sheets[index], rows.count, sheets);
        count_rows(&sheets[index], rows.count, shown);
    }
}

bool audit_may_hold(Audit *audit, const Cell *row)
{
    const Sheet *sheets = find_truth(audit, (CellRows){row, 0, 1, 0}, true);
    return sheets[audit->steps.count - 1].truth[BY_ALL][0] != NO;
}

typedef struct {
    uint64_t held, made, lacked, needed;
} Counts;

static Counts counts_of(const Audit *audit, const Step *step)
{
    Counts sum = {0};
    for (size_t worker = 0; worker < audit->jobs; worker++) {
        const Sheet *sheet =
            &audit->sheets[worker * audit->steps.count + (size_t)(step - audit->steps.at)];
        sum = (Counts){sum.held + sheet->held, sum.made + sheet->made, sum.lacked + sheet->lacked,
                       sum.needed + sheet->needed};
    }
    return sum;
}

/* Such as "rss or at(2, hwm)". */
static void list_operands(const Audit *audit, const Node *node, Buffer *list)
{
    const Vocabulary *vocabulary = &audit->condition->vocabulary;
    if (node->left)
        list_operands(audit, node->left, list);
    if (node->right)
        list_operands(audit, node->right, list);
    if (node->kind == NODE_COLUMN)
        buffer_format(list, "%s%.*s", list->count ? " or " : "",
                      SHOWN(column_title(&vocabulary->columns[node->column])));
    else if (node->kind == NODE_AT)
        buffer_format(list, "%sat(%ld, %.*s)", list->count ? " or " : "", (long)node->constant.low,
                      SHOWN(column_title(&vocabulary->at_columns[node->column])));
}

Text audit_missing_value(const Audit *audit, Arena *arena)
{
    EACH (step, audit->steps) {
        Counts counts = counts_of(audit, step);
        uint64_t rows = counts.made ? counts.needed : counts.lacked;
        if (!rows)
            continue;
        Buffer operands = {0};
        list_operands(audit, step->node, &operands);
        Text why = text_format(arena, "%s is empty in %s of the rows that it is asked of.",
                               buffer_terminated(&operands), units_count(rows).text);
        buffer_free(&operands);
        return why;
    }
    return TEXT("");
}

/* The column, if the step tests no other and it names the figures; else NULL. */
static const Column *figure_column(const Audit *audit, const Step *step)
{
    if (__builtin_popcountll(step->columns) != 1)
        return NULL;
    const Column *column = &audit->condition->vocabulary.columns[__builtin_ctzll(step->columns)];
    return column->flags & COLUMN_FIGURES ? column : NULL;
}

Text audit_missing_figure(const Audit *audit, bool is_filter, Arena *arena)
{
    EACH (step, audit->steps) {
        const Step *parent = &audit->steps.at[step->parent];
        const Column *column = figure_column(audit, step);
        bool asks = parent == step
                        ? is_filter
                        : parent->node->kind == NODE_AND && !figure_column(audit, parent);
        if (!column || !asks || counts_of(audit, step).held)
            continue;
        const Node *constant = constant_of(step->node);
        return constant && step->node->outcomes == IF_EQUAL
                   ? text_format(arena, "no row has the %s '%.*s'.", column->name,
                                 SHOWN(cell_as_text(constant->constant)))
                   : text_format(arena, "no row has the %s that is asked for.", column->name);
    }
    return TEXT("");
}

static Text similar_name(const Names *names, Text typed)
{
    /* Two wrong letters, each of which counts three times. */
    enum { FARTHEST = 6 };
    Nearest nearest = {.typed = typed};
    EACH (name, names->list)
        if (name->text.size && name->text.size + 2 >= typed.size)
            nearest_offer(&nearest, name->text);
    return nearest.best.at && nearest.distance <= MIN(FARTHEST, typed.size) ? nearest.best
                                                                            : TEXT("");
}

Text audit_likely_slip(const Audit *audit, const Names *names, Arena *arena)
{
    EACH (step, audit->steps) {
        const Node *constant = constant_of(step->node);
        Text typed = cell_as_text(constant ? constant->constant : NO_CELL);
        if (!typed.size || step->node->outcomes != IF_EQUAL || counts_of(audit, step).held ||
            audit->condition->vocabulary.columns[__builtin_ctzll(step->columns)].choices ||
            names_find(names, typed))
            continue;
        Text similar = similar_name(names, typed);
        if (similar.size)
            return text_format(arena, "nothing is called '%.*s'; did you mean '%.*s'?",
                               SHOWN(typed), SHOWN(similar));
    }
    return TEXT("");
}
