#include "cli/games.h"

#include "base/error.h"

#include <string.h>

typedef struct example {
    const char *name;
    const struct ls_game *game;
} example;

/* The build defines CLI_GAMES as EACH(tug) EACH(duel) and so on. */
#define EACH(name) extern const struct ls_game name##_game;
CLI_GAMES
#undef EACH

#define EACH(name) {#name, &name##_game},
static const example examples[] = {CLI_GAMES{0}};
#undef EACH

const struct ls_game *cli_load_game(const char *name, ls_error *error) {
    char names[128] = "";
    for (const example *each = examples; each->name != NULL; each++) {
        if (strcmp(each->name, name) == 0) {
            return each->game;
        }
        ls_text_append(names, sizeof names, "%s, ", each->name);
    }
    ls_error_set(error, LS_ERROR_NOT_FOUND,
                 "There is no game \"%s\". Give %sor the path of a shared object.", name, names);
    return NULL;
}
