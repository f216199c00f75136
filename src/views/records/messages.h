/* The selected messages, for the views that are made from them. */
#pragma once

#include "views/view.h"

/* The tracks of the chosen types on all lanes, since any may send to a selected one. The caller
 * frees the list, even after a failure. */
USE_RESULT bool messages_tracks(Scope *scope, TrackList *tracks);
bool trace_has_messages(const Trace *trace);
