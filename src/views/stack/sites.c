/* The sites view: the time of each function at each place in the source that calls it. */
#include "base/sort.h"
#include "views/records/listing.h"
#include "views/stack/calls.h"

enum { NAME, FUNCTION, FILE_NAME, LINE, OCCURRENCES, SELF, SHARE };

static const Column COLUMNS[] = {
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_COLOURED},
    {"function", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_OPTIONAL},
    {"file", UNIT_TEXT, COLUMN_OPTIONAL | COLUMN_TAIL},
    {"line", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"count", UNIT_COUNT, COLUMN_REDUNDANT},
    {"self_ns", UNIT_SPAN, COLUMN_SUMMED},
    {"share", UNIT_SHARE, COLUMN_BAR},
};

typedef struct {
    Name name, caller;
    uint32_t site;
} SiteKey;

typedef struct {
    SiteKey key;
    uint32_t first; /* node, which breaks ties */
    uint64_t count;
    Wide self;
} SiteSum;

typedef ARRAY(SiteSum) SiteSums;

static int by_time(const void *a, const void *b, void *unused)
{
    (void)unused;
    const SiteSum *left = a, *right = b;
    return left->self == right->self ? ORDER(left->first, right->first)
                                     : ORDER(right->self, left->self);
}

/* A caller that was only seen above an MPI call has no time of its own, and lends that its site. */
static SiteSums sum_sites(const CallTree *tree, Work *work)
{
    SiteSums sums = {0};
    Dict places = {0};
    for (uint32_t id = 1; id < tree->count && !work_stopped(work); id++) {
        const CallNode *node = &tree->at[id], *parent = &tree->at[node->parent];
        if (node->seen && !node->self)
            continue;
        SiteKey key = {node->name, parent->name,
                       node->site || node->seen || !parent->seen ? node->site : parent->site};
        uint64_t *place = dict_put(&places, 0, KEY(key));
        if (!*place) {
            *PUSH(sums) = (SiteSum){key, id};
            *place = sums.count;
        }
        sums.at[*place - 1].count += node->count;
        sums.at[*place - 1].self += node->self;
    }
    dict_free(&places);
    SORT_UNTIL_STOPPED(sums, by_time, NULL, work);
    return sums;
}

static bool make_table(Scope *scope, Table *table)
{
    const Trace *trace = scope->trace;
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    CallTree tree;
    bool made = calls_find(scope, table, true, &tree);
    SiteSums sums = sum_sites(&tree, scope->work);
    for (size_t i = 0; i < sums.count && !work_stopped(scope->work); i++) {
        const SiteSum *sum = &sums.at[i];
        Cell *row = table_add_row(table);
        row[NAME] = cell_name(trace, sum->key.name);
        row[FUNCTION] = cell_name(trace, sum->key.caller);
        row[FILE_NAME] = listing_file(trace, sum->key.site, trace->source_root);
        row[LINE] = listing_line(trace, sum->key.site);
        row[OCCURRENCES] = cell_number(sum->count);
        row[SELF] = cell_time(trace, sum->self);
        row[SHARE] = cell_real((double)sum->self / (double)MAX(tree.at[CALL_ROOT].total, 1));
    }
    if (sums.count)
        table_note(table, "Shares are of the %s in all calls.",
                   units_time(tree.at[CALL_ROOT].total, trace->decimals).text);
    free(sums.at);
    free(tree.at);
    return made;
}

/* The call tree, turned over, has all the ways that lead there. */
static void open_site(const Row *row, Target *target)
{
    Buffer path = {0};
    list_add_spelled(&path, cell_as_text(row->cells[NAME]), ';');
    *target = (Target){
        .view = "calls", .root = text_keep(row->arena, buffer_text(&path)).at, .bottom_up = true};
    buffer_free(&path);
}

const View SITES_VIEW = {
    .name = "sites",
    .title = "Call sites",
    .purpose = "the calls that take most time, and where in the source they are",
    .kind = KIND_STATE,
    .abilities = VIEW_DETAILS | VIEW_BARS,
    .has = trace_has_states,
    .keeps_results = true,
    .table = make_table,
    .open = open_site,
};
