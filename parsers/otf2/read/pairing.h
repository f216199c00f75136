/* Makes messages of the halves. MPI keeps those of one sender, receiver, communicator and tag in
 * the order in which they were posted, so the nth send belongs to the nth receive. */
#pragma once

#include "parsers/otf2/read/archive.h"

/* A half that is left over becomes an event. With `are_expected` that is no problem. */
void pairing_make_messages(Archive *archive, bool are_expected);
