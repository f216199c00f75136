/* What the program does when it is not browsing. Each returns the exit status. */
#pragma once

#include "ui/cli/session.h"

/* A view, check or convert. */
int command_print(Session *session);
int command_sort(Session *session);
int command_index(Session *session);
/* Tells of the files that were left out, and of the problems. */
void command_tell_of_input(const Session *session);
void command_tell_left_out(const char *path, const char *reason);
/* Prints the message. */
int command_fail(const Error *error);
