/* The selected messages, for the views that are made from them. */
#pragma once

#include "views/view.h"

USE_RESULT bool messages_table(Scope *scope, Table *table);
bool trace_has_messages(const Trace *trace);
