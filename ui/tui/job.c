#include "ui/tui/browser.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 100, TYPING_MILLISECONDS = 20, BAR_CELLS = 30 };

typedef struct {
    Browser *browser;
    void (*run)(Browser *browser, void *context);
    void *context;
    int done; /* becomes readable */
} Job;

static void *serve(void *argument)
{
    Job *job = argument;
    job->run(job->browser, job->context);
    eventfd_write(job->done, 1);
    return NULL;
}

static bool is_done(const Job *job, int milliseconds)
{
    return poll(&(struct pollfd){job->done, POLLIN, 0}, 1, milliseconds) > 0;
}

static void draw_progress(Browser *browser, JobKind kind, const char *title, double seconds)
{
    Canvas *canvas = &browser->canvas;
    Look look = screen_look(browser->screen);
    if (kind == JOB_LOADING || look.width != canvas->look.width ||
        look.height != canvas->look.height)
        canvas_reset(canvas, look);
    uint64_t done = browser->session->work.done, total = browser->session->work.total;
    size_t y = kind == JOB_LOADING ? look.height / 2 : look.height - FOOTER_ROWS, x = 1;
    canvas_fill(canvas, 0, y, look.width, ' ', PLAIN);
    if (kind == JOB_LOADING)
        canvas_format(canvas, x, y - 1, WITH(BOLD), "%s", title);
    else
        x = canvas_format(canvas, x, y, WITH(BOLD), "%s… ", title);
    if (total) {
        Buffer bar = {0};
        add_bar(&bar, (double)done / (double)total, MIN(BAR_CELLS, look.width / 4));
        x = canvas_format(canvas, x, y, (Style){ACCENT, 0, 0}, "[%s]", buffer_terminated(&bar));
        x = canvas_format(canvas, x, y, PLAIN, " %3.0f%%  ",
                          100 * (double)MIN(done, total) / (double)total);
        buffer_free(&bar);
    }
    if (kind == JOB_LOADING)
        x = canvas_format(canvas, x, y, PLAIN, "%s  %s/s  ", units_bytes(done).text,
                          units_bytes((Wide)((double)done / seconds)).text);
    if (kind == JOB_LOADING && done && done <= total)
        x = canvas_format(canvas, x, y, PLAIN, "%.1f s left  ",
                          seconds * (double)(total - done) / (double)done);
    bool below = kind == JOB_LOADING;
    canvas_format(canvas, below ? 1 : x, y + below, WITH(DIM), "%s",
                  browser->session->work.stop ? "Stopping…"
                  : below                     ? "Esc stops, and shows what has been read"
                                              : "Esc stops");
    screen_show(browser->screen, canvas, false);
}

/* Keys that are not meant for the job wait for their turn. */
static void watch(Browser *browser, const Job *job, JobKind kind, const char *title)
{
    double start = work_seconds();
    Work *work = &browser->session->work;
    if (is_done(job, kind == JOB_UNNOTICED   ? 0
                     : kind == JOB_GIVES_WAY ? TYPING_MILLISECONDS
                                             : PATIENCE_MILLISECONDS))
        return;
    while (!browser->quit && !is_done(job, 0)) {
        double seconds = work_seconds() - start;
        if (kind != JOB_UNNOTICED && seconds * 1000 >= PATIENCE_MILLISECONDS)
            draw_progress(browser, kind, title, seconds);
        Key key;
        if (!screen_key(browser->screen, kind == JOB_UNNOTICED ? -1 : PATIENCE_MILLISECONDS / 2,
                        job->done, &key))
            continue;
        bool stops = kind < JOB_GIVES_WAY && key_is(&key, "Esc");
        browser->quit |=
            key_is(&key, "Hangup") || (kind == JOB_LOADING && !browser->typed_ahead.count &&
                                       (key_is(&key, "q") || key_is(&key, "Q")));
        if (stops || browser->quit || kind >= JOB_GIVES_WAY)
            work->stop = true;
        if (!stops)
            *PUSH(browser->typed_ahead) = key;
    }
}

bool job_run(Browser *browser, JobKind kind, const char *title,
             void (*run)(Browser *browser, void *context), void *context)
{
    Work *work = &browser->session->work;
    Job job = {browser, run, context, eventfd(0, EFD_CLOEXEC)};
    work_begin(work, 0);
    pthread_t thread;
    if (job.done >= 0 && pthread_create(&thread, NULL, serve, &job) == 0) {
        watch(browser, &job, kind, title);
        pthread_join(thread, NULL);
    } else {
        run(browser, context);
    }
    if (job.done >= 0)
        close(job.done);
    return !atomic_exchange(&work->stop, false);
}
