/* Chat, in the lobby and in play. */
#include "window.h"

#include <lockstep/lobby.h>

bool chat_handle(skirmish_window *window, const SDL_Event *event) {
    window_typing *chat = &window->chat;
    if (typing_wants(chat, event)) {
        if (typing_handle(chat, event) && chat->text[0] != '\0') {
            hud_check(window, ls_match_chat(window->match, chat->text, window->chats_with_team));
        }
        return true;
    }
    if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_RETURN && !event->key.repeat) {
        *chat = (window_typing){.is_open = true};
        window->chats_with_team = (event->key.keysym.mod & KMOD_SHIFT) != 0;
        return true;
    }
    return false;
}

void chat_receive(skirmish_window *window, const ls_notice *notice) {
    ls_player speaker = ls_match_player(window->match, notice->player);
    char line[LS_NAME_SIZE + LS_TEXT_SIZE + 16];
    SDL_snprintf(line, sizeof line, "<%s%s> %s", notice->player < 0 ? "a spectator" : speaker.name,
                 notice->value != 0 ? ", to the team" : "", notice->text);
    messages_add(&window->messages, line);
}

void chat_draw(const skirmish_window *window, SDL_FPoint corner) {
    if (window->chat.is_open) {
        corner.y -= 24;
        typing_draw(&window->chat, window->renderer, (SDL_FRect){corner.x, corner.y + 4, 600, 20},
                    window->chats_with_team ? "To the team:" : "To all:", false);
    }
    messages_draw(&window->messages, window->renderer, corner,
                  window->chat.is_open || window->scene.world == NULL);
}
