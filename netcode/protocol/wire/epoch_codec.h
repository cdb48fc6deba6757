/* An epoch and its parts as bytes. These writers append. */
#ifndef LS_PROTOCOL_WIRE_EPOCH_CODEC_H
#define LS_PROTOCOL_WIRE_EPOCH_CODEC_H

#include "protocol/wire/message.h"

/* Replays store profiles in this layout too, so it cannot change. */
void ls_profile_write(ls_buffer *to, const ls_profile *profile);
void ls_profile_read(ls_reader *reader, ls_profile *profile);

void ls_tail_write(ls_buffer *to, const ls_tail *tail);
ls_tail ls_tail_read(ls_reader *reader);

/* Passes over so many blobs, and returns them whole. */
ls_bytes ls_read_blobs(ls_reader *reader, int64_t count);

void ls_epoch_write(ls_buffer *to, const ls_epoch *epoch);
/* The epoch points into the bytes. */
bool ls_epoch_read(ls_bytes bytes, ls_epoch *epoch);
/* As ls_epoch_read, and false unless a ballot in the present epoch could have decided this one. */
bool ls_epoch_read_successor(ls_bytes bytes, const ls_epoch *present, bool forking, ls_epoch *next);

#endif
