#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "relay/namespaces.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __linux__
static bool write_setting(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        return false;
    }
    fputs(text, file);
    return fclose(file) == 0;
}

static bool map_to_root(const char *path, unsigned id) {
    char text[32];
    snprintf(text, sizeof text, "0 %u 1", id);
    return write_setting(path, text);
}

/* Without root, a user namespace gives the same powers over the new networks alone. */
static bool leave_real_network(void) {
    unsigned user = getuid();
    unsigned group = getgid();
    return unshare(CLONE_NEWNET) == 0 ||
           (unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0 &&
            write_setting("/proc/self/setgroups", "deny") &&
            map_to_root("/proc/self/uid_map", user) && map_to_root("/proc/self/gid_map", group));
}

int machine_make(void) {
    int machine = unshare(CLONE_NEWNET) == 0 ? open("/proc/self/ns/net", O_RDONLY) : -1;
    if (machine < 0) {
        perror("A network namespace cannot be made");
    }
    return machine >= 0 && machine_run(machine, "ip link set lo up") ? machine : -1;
}

bool machine_enter(int machine) {
    bool entered = setns(machine, CLONE_NEWNET) == 0;
    if (!entered) {
        perror("A network namespace cannot be entered");
    }
    return entered;
}
#else
static bool leave_real_network(void) {
    errno = ENOSYS;
    return false;
}

int machine_make(void) {
    return -1;
}

bool machine_enter(int machine) {
    (void)machine;
    return false;
}
#endif

bool machine_run(int machine, const char *format, ...) {
    char script[2048] = "set -e; PATH=$PATH:/usr/sbin:/sbin\n";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(script + strlen(script), sizeof script - strlen(script), format, arguments);
    va_end(arguments);
    return machine_enter(machine) && system(script) == 0;
}

/* Until the kernel has noticed a link's carrier, a bridge drops what comes over it. */
bool machine_plug(int machine, int hub, const char *bridge, const char *address) {
    return machine_run(hub,
                       "ip link show %s >/dev/null 2>&1 || ip link add name %s up type bridge\n"
                       "ip link add name %s-%d master %s up type veth peer name %s netns "
                       "/proc/self/fd/%d",
                       bridge, bridge, bridge, machine, bridge, bridge, machine) &&
           machine_run(machine, "ip address add %s dev %s; ip link set dev %s up", address, bridge,
                       bridge) &&
           machine_run(hub,
                       "for try in $(seq 500); do\n"
                       "  ip -d link show dev %s-%d | grep -q 'state forwarding' && exit\n"
                       "  sleep 0.01\n"
                       "done; false",
                       bridge, machine);
}

bool namespaces_begin(ls_error *error) {
    if (!leave_real_network()) {
        ls_error_set(error, LS_ERROR_UNSUPPORTED,
                     "This machine cannot make network namespaces: %s. They need Linux, and root "
                     "or unprivileged user namespaces.",
                     strerror(errno));
        return false;
    }
    int trial = machine_make();
    bool able = trial >= 0 && machine_run(trial, "ip link add name trial type bridge\n"
                                                 "ip link add name one type veth peer name two");
    if (trial >= 0) {
        close(trial);
    }
    if (!able) {
        ls_error_set(error, LS_ERROR_UNSUPPORTED,
                     "This machine cannot join network namespaces by a bridge. That needs "
                     "iproute2, and a kernel with bridges and veth.");
    }
    return able;
}
