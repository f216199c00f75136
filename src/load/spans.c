#include "load/spans.h"

static inline OpenSpan span_of(const Item *item, size_t row)
{
    Time start = item->values[ITEM_KEY], end = start + item->values[ITEM_SECOND];
    return (OpenSpan){row, start, end, end + (item->values[ITEM_LINK] == STATUS_OPEN)};
}

void spans_find_outlasting(Spans *spans, const Piece *piece)
{
    spans->outlasting.count = 0;
    for (size_t i = 0; i < piece->count; i++) {
        OpenSpan span = span_of(piece->items[i], i);
        if (RARELY(span.limit > piece->next_key))
            *PUSH(spans->outlasting) = span;
    }
}

/* A state that outlasts the piece can be cut only by another that does. */
void spans_hand_over(Spans *spans, const Piece *piece, size_t first_row, OpenSpans *open)
{
    spans->all.count = 0;
    EACH (span, *open)
        *PUSH(spans->all) = (NestedSpan){*span, .is_open = true};
    spans->inherited = open->count;
    while (open->count && LAST(*open).limit <= piece->next_key)
        open->count--;
    EACH (span, spans->outlasting) {
        while (open->count && LAST(*open).limit < span->end)
            open->count--;
        *PUSH(*open) = (OpenSpan){first_row + span->row, span->start, span->end, span->limit};
    }
}

/* Closes the top of a stack of that height, at the latest at `time`. */
static inline void close_top(const Spans *spans, size_t height, Time time, size_t next_row)
{
    NestedSpan *top = &spans->all.at[spans->stack.at[height - 1]];
    top->is_open = false;
    top->cut = MAX(top->span.end - time, 0);
    top->size = next_row - top->span.row - 1;
    if (height > 1)
        spans->all.at[spans->stack.at[height - 2]].inner +=
            top->span.end - top->cut - top->span.start;
}

void spans_nest(Spans *spans, const Piece *piece, size_t first_row)
{
    RESERVE(spans->all, piece->count);
    RESERVE(spans->stack, spans->inherited + piece->count);
    NestedSpan *all = spans->all.at;
    size_t *stack = spans->stack.at, height = 0;
    for (; height < spans->inherited; height++)
        stack[height] = height;
    for (size_t i = 0; i < piece->count; i++) {
        OpenSpan span = span_of(piece->items[i], first_row + i);
        for (; height && all[stack[height - 1]].span.limit < MAX(span.end, span.start + 1);
             height--)
            close_top(spans, height, span.start, span.row);
        all[spans->inherited + i] = (NestedSpan){
            span, height, height ? span.row - all[stack[height - 1]].span.row : 0, true};
        stack[height++] = spans->inherited + i;
    }
    for (; height && all[stack[height - 1]].span.limit <= piece->next_key; height--)
        close_top(spans, height, TIME_LIMIT, first_row + piece->count);
    spans->all.count += piece->count;
}

void spans_free(Spans *spans)
{
    free(spans->all.at);
    free(spans->stack.at);
    free(spans->outlasting.at);
}
