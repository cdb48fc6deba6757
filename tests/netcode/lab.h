/* Networks for tests, made of namespaces. A failure here fails the test. */
#ifndef TESTS_NETCODE_LAB_H
#define TESTS_NETCODE_LAB_H

#include "relay/namespaces.h"
#include "support/process.h"

/* First in main. Where the machine cannot make namespaces, or NAT rules if they are needed, it says
 * so and ends the program as skipped. */
void lab_begin(bool needs_nat);

/* A machine on the hub's bridge of that name. The hub is a machine too. */
int lab_machine(int hub, const char *bridge, const char *address);

typedef enum lab_nat {
    NAT_KEEPS_PORTS,   /* one outer port for each inner socket, as in most homes */
    NAT_SCATTERS_PORTS /* a new one for each destination, which no punch gets through */
} lab_nat;

/* A router at 198.51.100.NUMBER on the bridge "wan". It lets in only answers. Returns it. */
int lab_router(int hub, int number, lab_nat kind);
/* A machine behind that router, at 192.168.1.HOST whichever the router. */
int lab_home(int hub, int router_number, int host);

/* Starts `lockstep` on a machine. */
#define LOCKSTEP_ON(machine, ...) lab_start((machine), ARGUMENTS(lockstep_path(), __VA_ARGS__))
test_process *lab_start(int machine, const char *const *arguments);

/* Waits until each of these peers has ended well, and checks that all saw the chat line and the
 * pause, and agreed on `turns` turns. */
void assert_played_together(test_process *const *peers, int count, const char *chat, int turns);

#endif
