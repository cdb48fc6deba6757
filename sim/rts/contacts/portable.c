#include "rts/contacts/lanes_portable.h"

#define CONTACT_KERNEL ls_portable_contacts
#include "rts/contacts/kernel.h"
