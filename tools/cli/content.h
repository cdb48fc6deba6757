/* --content and --cache, for every command that makes a world. */
#ifndef CLI_CONTENT_H
#define CLI_CONTENT_H

#include "cli/command.h"
#include "replay/content.h"
#include "timeline/content.h"

/* Must not move after cli_content_init. */
typedef struct cli_content {
    cli_list paths;
    ls_content_sources sources; /* for a match's or a replay's definition */
    ls_content_list list;
    cli_option table[3];
} cli_content;

void cli_content_init(cli_content *content);
/* After parsing: reads the files into `sources`. After a failure there is nothing to free. */
ls_result cli_content_read(cli_content *content, ls_error *error);
void cli_content_free(cli_content *content);
/* Whether these values of --content take in that file. */
bool cli_content_includes(const cli_list *paths, const char *file);

#endif
