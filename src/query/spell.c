/* Text for the user in the expression language: literals, and pointers to mistakes. */
#include "base/utf8.h"
#include "query/expression.h"

void expression_explain(Error *error, const char *option, Text source, size_t offset)
{
    enum { SHOWN_BYTES = 300 };
    size_t position = MIN(error->position + offset, source.size + 1);
    size_t column = utf8_width((Text){source.at, position - 1}) + 1;
    error_set(error, ERROR_USAGE, "%s, column %zu: %s\n  %.*s\n  %*s", option, column,
              error->message, (int)MIN(source.size, SHOWN_BYTES), source.at,
              (int)MIN(column, SHOWN_BYTES), "^");
    error->position = position;
}

void expression_add_literal(Buffer *buffer, Cell cell)
{
    if (cell_kind(cell) == CELL_NUMBER || cell_kind(cell) == CELL_REAL) {
        cell_add_exact(buffer, cell);
        return;
    }
    Text text = cell_as_text(cell);
    buffer_byte(buffer, '"');
    for (size_t i = 0; i < text.size; i++) {
        if (text.at[i] == '"' || text.at[i] == '\\')
            buffer_byte(buffer, '\\');
        buffer_byte(buffer, text.at[i]);
    }
    buffer_byte(buffer, '"');
}
