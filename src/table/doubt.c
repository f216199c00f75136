#include "table/doubt.h"

#include "query/audit.h"
#include "table/sweep.h"

Cell *doubt_add_gap(Table *table, Text reason)
{
    size_t bytes = table->width * sizeof(Cell);
    Cell *cells = memset(arena_get(&table->arena, bytes), 0, bytes);
    *PUSH(table->doubts.gaps) = (Gap){text_keep(&table->arena, reason), cells, false};
    return cells;
}

static void audit_batch(void *context, const RowBatch *batch)
{
    uint8_t shown[BATCH_ROWS];
    for (size_t i = 0; i < batch->rows.count; i++)
        shown[i] = mask_has(batch->mask, batch->position + i);
    audit_rows(context, batch->rows, shown);
}

void doubt_condition(Table *table, const Expression *condition, bool is_filter)
{
    Doubts *doubts = &table->doubts;
    if (!doubts->wanted)
        return;
    Audit *audit = audit_new(condition, table->work->jobs);
    sweep_table(table, expression_columns(condition), audit_batch, audit);
    if (!doubts->missing.size)
        doubts->missing = audit_missing_value(audit, &table->arena);
    if (!doubts->missing.size && !doubts->sifted)
        doubts->missing = audit_missing_figure(audit, is_filter, &table->arena);
    if (!doubts->slip.size)
        doubts->slip = audit_likely_slip(audit, &table->trace->names, &table->arena);
    EACH (gap, doubts->gaps)
        gap->ruled_out = gap->ruled_out || !audit_may_hold(audit, gap->cells);
    doubts->sifted |=
        is_filter && expression_columns(condition) & ~table_flagged(table, COLUMN_FIGURES);
    audit_free(audit);
}

static Text kept(Table *table, Text text)
{
    return text.size ? text_keep(&table->arena, text) : TEXT("");
}

void doubt_inherit(Table *table, const Table *source, const Ids *keys)
{
    Doubts *doubts = &table->doubts;
    doubts->wanted = source->doubts.wanted;
    doubts->missing = doubts->missing.size ? doubts->missing : kept(table, source->doubts.missing);
    doubts->slip = doubts->slip.size ? doubts->slip : kept(table, source->doubts.slip);
    EACH (gap, source->doubts.gaps) {
        Cell *cells = doubt_add_gap(table, gap->reason);
        LAST(doubts->gaps).ruled_out = gap->ruled_out;
        for (size_t i = 0; i < keys->count; i++) {
            Cell key = gap->cells[keys->at[i]];
            cells[i] = key.tag == CELL_TEXT ? cell_text(kept(table, cell_as_text(key))) : key;
        }
    }
}

Text doubt_reason(const Table *table)
{
    EACH (gap, table->doubts.gaps)
        if (!gap->ruled_out)
            return gap->reason;
    return table->doubts.missing;
}
