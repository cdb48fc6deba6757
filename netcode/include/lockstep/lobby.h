/* The lobby, and what players do beside playing: chat, pause, speed, surrender.
 *
 * Each call returns at once and takes effect when the others have heard of it; a notice follows.
 * LS_ERROR_STATE means the wrong phase, or that only the host may do this. LS_ERROR_ARGUMENT and
 * LS_ERROR_LIMIT mean a bad value. ls_match_error_text has the sentence. */
#ifndef LOCKSTEP_LOBBY_H
#define LOCKSTEP_LOBBY_H

#include <lockstep/match.h>

LS_BEGIN_DECLS

/* Any player, before it is seated or in the lobby. All of this reaches `init` in ls_setup.seats. */
LS_API ls_result ls_match_set_name(ls_match *match, const char *name);
LS_API ls_result ls_match_set_info(ls_match *match, const void *info, size_t size);
LS_API ls_result ls_match_set_team(ls_match *match, int32_t team); /* 0 for none, up to 65535 */
LS_API ls_result ls_match_set_ready(ls_match *match, bool ready);

/* The host, in the lobby. A seed of 0 keeps the one it has. After a change, every other player
 * who called ls_match_set_ready must call it again. */
LS_API ls_result ls_match_set_settings(ls_match *match, const void *settings, size_t size,
                                       uint64_t seed);
/* Replaces the `content` of this peer's definition, until its world is made. On the host that
 * changes the match's, with the same effect on ls_match_set_ready. Copying and hashing take about
 * 2 ms a megabyte. */
LS_API ls_result ls_match_set_content(ls_match *match, const ls_content *items, size_t count);
/* Seats a bot, which the game's `bot` plays on the senior player's machine, whoever that is at the
 * time. `number`, if not NULL, receives the seat. LS_ERROR_MATCH_FULL if there is none. In a
 * resumed lobby and during play, the bot takes over the freed seat that was last kicked, or
 * else the lowest freed one, with its team. */
LS_API ls_result ls_match_add_bot(ls_match *match, const char *name, int32_t team, int32_t *number);
/* In a resumed lobby: gives a saved seat to the player of this name, whatever its identity, now or
 * when it calls. If that player has another seat, it changes places with this one's holder. */
LS_API ls_result ls_match_assign_seat(ls_match *match, int32_t number, const char *name);
/* Starts with those who are in. LS_ERROR_STATE names a player who is not ready. */
LS_API ls_result ls_match_start(ls_match *match);

/* The host, at any time; a bot can be kicked only in the lobby. A ban holds the player's identity,
 * so it stops only those who keep one. The newest 32 are remembered.
 * Kicking a seat whose player is away or has left, or any seat of a resumed lobby, frees it: the
 * next newcomer takes over its army, even without `late_join`, or ls_match_add_bot does. */
LS_API ls_result ls_match_kick(ls_match *match, int32_t player, bool ban);

/* With `manual_load`: how far this peer has loaded. Turn 0 waits until all say 100. */
LS_API ls_result ls_match_set_loaded(ls_match *match, int32_t percent);

/* The settings blob as it stands, in the lobby too. */
LS_API const void *ls_match_settings(const ls_match *match, size_t *size);

/* The match's content, in the lobby too; NULL if it has none. An item has `data` once all of it has
 * arrived and matched its hash. */
LS_API const ls_content *ls_match_content(const ls_match *match, size_t *count);

/* Anyone, at any time. The text is UTF-8 without control characters, up to LS_MAX_CHAT_SIZE bytes.
 * It goes to the peers that this one has a link with just now, and to the sender itself.
 * LS_FULL beyond about ten messages a second. */
LS_API ls_result ls_match_chat(ls_match *match, const char *text, bool team_only);

/* Any player, during play. All peers stop at the same turn. */
LS_API ls_result ls_match_set_paused(ls_match *match, bool paused);
LS_API ls_result ls_match_set_speed(ls_match *match, int32_t percent); /* 10 to 800 */
/* Gives up the seat for good and stays to watch. */
LS_API ls_result ls_match_surrender(ls_match *match);

/* After LS_FINISHED: returns to the lobby, with whoever does the same, for another match. */
LS_API ls_result ls_match_return_to_lobby(ls_match *match);

LS_END_DECLS

#endif
