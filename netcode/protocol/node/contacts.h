/* The node's record of each link. */
#ifndef LS_PROTOCOL_NODE_CONTACTS_H
#define LS_PROTOCOL_NODE_CONTACTS_H

#include "protocol/node/state.h"

/* The mesh's `opened` and `closed`. */
bool ls_contact_open(ls_node *node, ls_link *link);
void ls_contact_close(ls_node *node, ls_link *link);
/* Gives each link its seat in the present epoch. */
void ls_contacts_bind(ls_node *node);

/* The link that the download comes by, or NULL. */
ls_link *ls_download_link(const ls_node *node);
/* Tells the uploader too. */
void ls_node_stop_download(ls_node *node);

#endif
