/* What the mesh asks of the node while datagrams come in. */
#ifndef LS_PROTOCOL_NODE_HOOKS_H
#define LS_PROTOCOL_NODE_HOOKS_H

#include "protocol/node/state.h"

ls_mesh_hooks ls_mesh_hooks_of(ls_node *node);

#endif
