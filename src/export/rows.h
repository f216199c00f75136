/* The rows of a table in each format, made on all threads. */
#pragma once

#include "export/result.h"

void rows_text(const Export *export);
void rows_markdown(const Export *export);
void rows_separated(const Export *export, char separator);
/* An array of objects, or with `single` just the one. */
void rows_json(const Export *export, bool single);
/* Needs columns that hold a call path and a weight. */
void rows_folded(const Export *export);

/* Appends one row's cells between tabs. */
void rows_add_tabbed(const Table *table, const Cell *cells, Buffer *buffer);
