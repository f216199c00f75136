#include "ui/tui/dialog.h"

#include "ui/tui/questions.h"
#include "ui/tui/refresh.h"
#include "ui/tui/state.h"

void dialog_open(Browser *browser, int which)
{
    const Question *question = browser->question = &QUESTIONS[which];
    browser->prompt = (Prompt){.label = question->label,
                               .hint = question->hint,
                               .menu = question->menu,
                               .history = &browser->histories[which]};
    browser->before_prompt = browser->state;
    browser->answered = true;
    if (question->offer)
        question->offer(browser);
}

/* Gives the text to the question, and returns it interned. */
static const char *answer(Browser *browser)
{
    Prompt *prompt = &browser->prompt;
    const char *text =
        browser_intern(browser, "%.*s", WHOLE(text_trim(buffer_text(&prompt->text))));
    if (browser->question->live)
        state_restore(browser, &browser->before_prompt);
    prompt->complaint = (Error){0};
    browser->answered = true;
    browser->question->answer(browser, text, &prompt->complaint);
    return text;
}

bool dialog_refresh(Browser *browser, bool interruptible)
{
    if (!browser->answered && browser->question->live)
        answer(browser);
    if (!refresh_panes(browser, interruptible))
        return false;
    const Pane *pane = browser_pane(browser);
    if (browser->question == &QUESTIONS[ASK_FILTER] && browser->prompt.text.count &&
        pane->filter_error.kind)
        browser->prompt.complaint = pane->filter_error;
    return true;
}

static void close_prompt(Browser *browser)
{
    browser->question = NULL;
    prompt_free(&browser->prompt);
}

static void accept(Browser *browser)
{
    const Question *question = browser->question;
    Prompt *prompt = &browser->prompt;
    browser->message[0] = '\0';
    browser->accepted = true;
    const char *text = answer(browser);
    if (question == &QUESTIONS[ASK_FILTER])
        dialog_refresh(browser, false);
    browser->accepted = false;
    /* A mistake keeps the prompt open, but a search that only found nothing does not. */
    if (prompt->complaint.kind &&
        (question != &QUESTIONS[ASK_SEARCH] || prompt->complaint.position))
        return;
    if (prompt->complaint.kind)
        browser_complain(browser, prompt->complaint.message);
    if (text && (!prompt->history->count || LAST(*prompt->history) != text))
        *PUSH(*prompt->history) = text;
    /* A command saves its own step for undo. */
    size_t view = browser->before_prompt.view;
    if (question != &QUESTIONS[ASK_COMMAND] && question != &QUESTIONS[ASK_PANE] &&
        (!request_equal(&browser->state.shared, &browser->before_prompt.shared) ||
         !request_equal(&browser->state.own[view], &browser->before_prompt.own[view]))) {
        *PUSH(browser->undo) = browser->before_prompt;
        browser->redo.count = 0;
        browser->steps_recorded = false;
    }
    close_prompt(browser);
    if (question == &QUESTIONS[ASK_EXPORT] && browser->export_path)
        dialog_open(browser, ASK_REPLACE);
    const Action *action = browser->deferred;
    browser->deferred = NULL;
    if (action)
        action->run(browser, action->argument);
}

void dialog_key(Browser *browser, const Key *key)
{
    PromptEvent event = prompt_key(&browser->prompt, key);
    if (event == PROMPT_ACCEPTED ||
        (event == PROMPT_CHANGED && browser->question == &QUESTIONS[ASK_REPLACE])) {
        accept(browser);
    } else if (event == PROMPT_CANCELLED) {
        if (browser->question->live)
            state_restore(browser, &browser->before_prompt);
        browser->message[0] = '\0';
        close_prompt(browser);
    } else if (event == PROMPT_CHANGED) {
        browser->prompt.complaint = (Error){0};
        browser->answered = false;
    }
}
