#pragma once

#include "ui/cli/session.h"

/* Loads the session and runs the browser on the terminal. Returns the exit status. */
int browse(Session *session);
