/* The page's files. They are read once, at the start, so no request reaches the file system. */
#ifndef FH_WEB_SITE_H
#define FH_WEB_SITE_H

#include "shared/base/arena.h"

#define FH_NO_PAGE_ADVICE                                                                          \
    "the page has not been built: run \"make web\" and start the server again, or name its "       \
    "folder with --web-root"

typedef struct fh_site_body {
    char *bytes;
    size_t size;
} fh_site_body;

typedef struct fh_site_file {
    char name[256];
    const char *type;
    char tag[24];               /* for the ETag header */
    fh_site_body plain, packed; /* the second is gzip, or empty if that is no smaller */
} fh_site_file;

/* Starts zeroed. */
typedef struct fh_site {
    fh_list files;
} fh_site;

/* Takes the files of the kinds that a page has, but no hidden file, link or inner folder. With no
 * `folder` it looks beside the program, and finding nothing there is no failure. Whatever becomes
 * of it, the site is to be freed. */
bool fh_site_load(fh_site *site, const char *folder, fh_error *error);
void fh_site_free(fh_site *site);
/* By the path of a URL. */
const fh_site_file *fh_site_find(const fh_site *site, const char *path);

#endif
