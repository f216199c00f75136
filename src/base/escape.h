/* Text from a trace stays text wherever it is written. */
#pragma once

#include "base/buffer.h"

/* With its quotes. */
void escape_json(Buffer *buffer, Text text);
void escape_xml(Buffer *buffer, Text text);
void escape_markdown(Buffer *buffer, Text text);
/* How many bytes at the front it leaves as they are. Most names are no more than that. */
size_t escape_markdown_spares(Text text);
/* For CSV or TSV, guarded against being run as a formula. */
void escape_field(Buffer *buffer, Text text, char separator);
void escape_base64(Buffer *buffer, Text bytes);
/* One word of a shell command. */
void escape_shell(Buffer *buffer, Text text);
