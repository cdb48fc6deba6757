/* Finding where two schemas first differ, within the small datagrams of a handshake.
 *
 * An outline is a schema as a list of lines, one for each region and field. A caller that is
 * refused for its schema calls again with a question: the hashes of 64 stretches of the match's
 * lines. It narrows the first stretch that differs to one line, and asks for that. So 4,095 lines
 * take three more calls, and the answerer keeps nothing between them. */
#ifndef LS_PROTOCOL_PEERS_OUTLINE_H
#define LS_PROTOCOL_PEERS_OUTLINE_H

#include "protocol/wire/control.h"

/* Appends a blob of text for each line. */
void ls_outline_write(ls_buffer *to, const ls_world *world);
/* Appends what follows a refusal's text. It has at most LS_LONGEST_SCHEMA_ANSWER bytes. */
void ls_outline_answer(ls_bytes outline, const ls_schema_question *question, ls_buffer *to);

enum {
    LS_LONGEST_SCHEMA_ANSWER = 280
};

/* The caller's side. Starts as zero. */
typedef struct ls_inquiry {
    ls_schema_question question; /* for the next call */
    ls_error refusal;            /* the first, once there is a question */
} ls_inquiry;

/* Takes a refusal and what followed it. True if the caller should call again; otherwise `refusal`
 * has become the last word, which names the difference if that was found. */
bool ls_inquiry_take(ls_inquiry *inquiry, ls_bytes outline, ls_error *refusal, ls_reader *answer);

#endif
