/* A real foothold-server that serves a small page, and mock browsers that join it. */
#ifndef FH_WEB_SERVED_H
#define FH_WEB_SERVED_H

#include "tests/server/host/hosted.h"
#include "tests/support/mock_browser.h"
#include "tests/support/program.h"

typedef struct fh_served {
    fh_hosted hosted;
    const char *web, *metrics; /* "ADDR:PORT" */
} fh_served;

/* The page is whatever has been written to the test's folder, and an index.html. */
#define fh_served_start(...) fh_served_start_list((const char *[]){__VA_ARGS__, NULL})
fh_served fh_served_start_list(const char *const *flags);
void fh_served_stop(fh_served server);

/* Returns once the client plays or has been refused. The browser runs on a thread of its own. */
fh_client *fh_served_join(fh_served server, fh_mock_browser_def def, fh_credentials credentials);
int fh_served_last_socket(void);
void fh_served_close_browsers(void);

typedef struct fh_reply {
    int status;
    char head[1024];
    const char *body;
    size_t size;
} fh_reply;

/* `headers` is whole lines. */
fh_reply fh_served_fetch(const char *address, const char *method_and_path, const char *headers);
/* By its name after "foothold_web_". */
double fh_served_metric(fh_served server, const char *name, fh_web_transport transport);

#endif
