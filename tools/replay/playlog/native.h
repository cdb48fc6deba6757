/* What the export and the import of a match recorded here agree on. Its events become ticks and its
 * snapshots start points; the first start point's globalArgs lists the replay's chunks, in order,
 * with whatever a playlog has no place for. */
#ifndef TOOLS_PLAYLOG_NATIVE_H
#define TOOLS_PLAYLOG_NATIVE_H

#include <sodium.h>

#define NATIVE_KEY "lockstepReplay"
#define NATIVE_BASE64 sodium_base64_VARIANT_ORIGINAL

#endif
