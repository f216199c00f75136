/* The view of the MPI communicators and their members. */
#include "views/view.h"

static const Column COLUMNS[] = {
    {"communicator", UNIT_NUMBER, 0}, {"size", UNIT_COUNT, 0}, {"ranks", UNIT_TEXT, 0}};

static bool make_table(Scope *scope, Table *table)
{
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    Buffer spelled = {0};
    Ids ranks = {0};
    EACH (communicator, scope->trace->communicators) {
        if (work_stopped(scope->work))
            break;
        ranks.count = spelled.count = 0;
        EACH (rank, communicator->ranks)
            *PUSH(ranks) = *rank;
        ranks_spell(&spelled, &ranks);
        Cell *row = table_add_row(table);
        row[0] = cell_number(communicator->id);
        row[1] = cell_number(ranks.count);
        row[2] = cell_text(text_keep(&table->arena, buffer_text(&spelled)));
    }
    buffer_free(&spelled);
    free(ranks.at);
    return true;
}

/* There is a row for each communicator, in the trace's order. */
static void open_members(const Row *row, Target *target)
{
    Ids ranks = {0};
    EACH (rank, row->table->trace->communicators.at[row_position(row->id)].ranks)
        *PUSH(ranks) = *rank;
    *target = (Target){.view = "timeline", .rank = ranks_of(&ranks, row->arena)};
    free(ranks.at);
}

static bool has_communicators(const Trace *trace)
{
    return trace->communicators.count;
}

const View COMMUNICATORS_VIEW = {
    .name = "communicators",
    .title = "Communicators",
    .purpose = "the MPI communicators and their members",
    .kind = KIND_CONTAINER,
    .has = has_communicators,
    .table = make_table,
    .open = open_members,
};
