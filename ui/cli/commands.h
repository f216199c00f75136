/* What the program does when it is not browsing. Each returns the exit status. */
#pragma once

#include "ui/cli/session.h"

/* A view, check or convert. */
int command_print(Session *session);
int command_sort(Session *session);
void command_tell_left_out(const char *path, const char *reason);
/* Prints the message. */
int command_fail(const Error *error);
