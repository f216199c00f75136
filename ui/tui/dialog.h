/* Opens the prompt for a question, and acts on the answer. */
#pragma once

#include "ui/tui/browser.h"

/* `which` is a QuestionId. */
void dialog_open(Browser *browser, int which);
/* Like refresh_panes, with the answer so far in effect. */
bool dialog_refresh(Browser *browser, bool interruptible);
void dialog_key(Browser *browser, const Key *key);
