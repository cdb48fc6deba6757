#include "netcode/lab.h"

#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SKIPPED = 77
};

/* Packets for the router itself are dropped, as a home router does. If it tracked them, an early
 * punch would take the very port that the answering one needs. */
#define NAT_RULES                                                                                  \
    "echo 1 > /proc/sys/net/ipv4/ip_forward; nft -f - <<END\n"                                     \
    "table ip router {\n"                                                                          \
    "  chain leaving { type nat hook postrouting priority 100; oifname wan masquerade %s; }\n"     \
    "  chain own { type filter hook input priority 0; iifname wan drop; }\n"                       \
    "  chain passing { type filter hook forward priority 0; iifname wan ct state new drop; }\n"    \
    "}\nEND"

void lab_begin(bool needs_nat) {
    ls_error error;
    if (!namespaces_begin(&error)) {
        fprintf(stderr, "SKIPPED. %s\n", error.text);
        exit(SKIPPED);
    }
    if (needs_nat && !machine_run(machine_make(), NAT_RULES, "")) {
        fputs("SKIPPED. This machine cannot set NAT rules: that needs nftables, and a kernel with "
              "its NAT and connection tracking.\n",
              stderr);
        exit(SKIPPED);
    }
}

int lab_machine(int hub, const char *bridge, const char *address) {
    int machine = machine_make();
    assert_true(machine >= 0 && machine_plug(machine, hub, bridge, address));
    return machine;
}

int lab_router(int hub, int number, lab_nat kind) {
    char address[32];
    char home[16];
    snprintf(address, sizeof address, "198.51.100.%d/24", number);
    snprintf(home, sizeof home, "home%d", number);
    int router = lab_machine(hub, "wan", address);
    assert_true(machine_plug(router, hub, home, "192.168.1.1/24"));
    assert_true(machine_run(router, NAT_RULES, kind == NAT_SCATTERS_PORTS ? "fully-random" : ""));
    return router;
}

int lab_home(int hub, int router_number, int host) {
    char address[32];
    char home[16];
    snprintf(address, sizeof address, "192.168.1.%d/24", host);
    snprintf(home, sizeof home, "home%d", router_number);
    int machine = lab_machine(hub, home, address);
    assert_true(machine_run(machine, "ip route add default via 192.168.1.1"));
    return machine;
}

test_process *lab_start(int machine, const char *const *arguments) {
    assert_true(machine_enter(machine));
    return process_start(arguments);
}

void assert_played_together(test_process *const *peers, int count, const char *chat, int turns) {
    char first[32];
    char each[32];
    for (int i = 0; i < count; i++) {
        if (process_wait(peers[i], TEST_DEADLINE_S) != 0) {
            fail_msg("Peer %d failed:\n%s", i, peers[i]->err.text);
        }
        assert_contains(peers[i]->err.text, chat);
        assert_contains(peers[i]->err.text, " paused");
        assert_contains(peers[i]->err.text, " resumed");
        assert_int_equal((int)process_json_number(peers[i], "agreed_turn"), turns);
        assert_int_equal((int)process_json_number(peers[i], "desyncs"), 0);
        assert_string_equal(process_json_text(peers[i], "checksum", each, sizeof each),
                            process_json_text(peers[0], "checksum", first, sizeof first));
    }
}
