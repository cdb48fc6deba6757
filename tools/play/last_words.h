/* What the program says if the game that it runs crashes. */
#ifndef PLAY_LAST_WORDS_H
#define PLAY_LAST_WORDS_H

/* Takes the signals of a crash, except those that a sanitizer or the game already handles. */
void watch_for_crashes(void);
/* A crash on this thread writes `text` to stderr, and then takes its course. The text is not
 * copied; NULL is none. */
void set_last_words(const char *text);

#endif
