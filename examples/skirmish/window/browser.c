#include "browser.h"

#include "menu.h"

#include <lockstep/lan.h>

#include <stdio.h>

enum {
    FRAME_MS = 33
};

static const menu_button BUTTONS[] = {{SDLK_h, "Host one"}, {0}};

static int count_of(const ls_finder *finder) {
    size_t count = 0;
    while (ls_finder_listing(finder, count) != NULL) {
        count++;
    }
    return (int)count;
}

/* Why it cannot be joined, or NULL. A running match may be keeping this player's seat, so it is
 * left to answer for itself. */
static const char *obstacle_of(const ls_listing *listing) {
    if (listing->fit != LS_OK) {
        return SDL_strcmp(listing->game, skirmish_game.name) == 0 ? "another version"
                                                                  : "another game";
    }
    return listing->open || listing->started ? NULL : "full";
}

static void draw_listing(const skirmish_window *window, int row, const ls_listing *listing) {
    const char *obstacle = obstacle_of(listing);
    const char *running = listing->open ? "playing, open" : "playing";
    const char *state = listing->started ? running : "in the lobby";
    char text[128];
    SDL_snprintf(text, sizeof text, "%27s%-23s%2d/%-6d%-16s%s", "", listing->address,
                 listing->players, listing->max_players, obstacle != NULL ? obstacle : state,
                 listing->needs_passphrase ? "locked" : "");
    SDL_Color colour = obstacle != NULL ? faded(DIM_INK, 0.7F) : INK;
    SDL_FRect rect = menu_row(window, row);
    menu_draw_row(window, row, colour, text);
    paint_text(window->renderer, (SDL_FPoint){rect.x + 10, rect.y + 8}, 1, colour, "%.25s",
               listing->title);
}

static void draw(skirmish_window *window, const ls_finder *finder, const browser_choice *choice) {
    int count = count_of(finder);
    frame_begin(window);
    menu_draw(window, "Matches on this network",
              count > 0 ? "Click one to join it." : "Looking. None has answered yet.", BUTTONS);
    menu_draw_row(window, -1, DIM_INK,
                  "MATCH                      ADDRESS                PLAYERS  STATE");
    for (int row = 0; row < menu_rows(window) && window->first_row + row < count; row++) {
        int index = window->first_row + row;
        draw_listing(window, row, ls_finder_listing(finder, (size_t)index));
    }
    SDL_FRect foot = menu_row(window, menu_rows(window));
    if (choice->passphrase.is_open) {
        typing_draw(&choice->passphrase, window->renderer, foot, "Passphrase:", true);
    }
    messages_draw(&window->messages, window->renderer,
                  (SDL_FPoint){10, window->camera.screen.y - 10}, false);
    SDL_RenderPresent(window->renderer);
}

static void handle(skirmish_window *window, const ls_finder *finder, const SDL_Event *event,
                   browser_choice *choice) {
    menu_scroll(window, event, count_of(finder), &window->first_row);
    int row = menu_clicked_row(window, event);
    int index = window->first_row + row;
    const ls_listing *clicked = row >= 0 ? ls_finder_listing(finder, (size_t)index) : NULL;
    if (event->type == SDL_QUIT) {
        choice->outcome = BROWSER_CLOSED;
    } else if (typing_wants(&choice->passphrase, event)) {
        choice->outcome =
            typing_handle(&choice->passphrase, event) ? BROWSER_JOINS : BROWSER_LOOKING;
    } else if (menu_key(window, BUTTONS, event) != 0) {
        *choice = (browser_choice){.outcome = BROWSER_HOSTS};
    } else if (clicked != NULL && obstacle_of(clicked) == NULL) {
        *choice =
            (browser_choice){.outcome = clicked->needs_passphrase ? BROWSER_LOOKING : BROWSER_JOINS,
                             .passphrase.is_open = clicked->needs_passphrase};
        SDL_strlcpy(choice->address, clicked->address, sizeof choice->address);
    }
}

browser_choice browser_run(skirmish_window *window) {
    ls_error error;
    ls_finder *finder = ls_finder_open(&(ls_finder_def){.game = &skirmish_game}, &error);
    if (finder == NULL) {
        fprintf(stderr, "%s\n", error.text);
        return (browser_choice){.outcome = BROWSER_FAILED};
    }
    fputs("Looking for matches.\n", stderr);
    browser_choice choice = {0};
    while (choice.outcome == BROWSER_LOOKING) {
        if (ls_finder_update(finder, FRAME_MS)) {
            fprintf(stderr, "Matches found: %d.\n", count_of(finder));
        }
        draw(window, finder, &choice);
        for (SDL_Event event; choice.outcome == BROWSER_LOOKING && SDL_PollEvent(&event);) {
            handle(window, finder, &event, &choice);
        }
    }
    ls_finder_close(finder);
    window->first_row = 0;
    return choice;
}
