// Ranks on several hosts, and more ranks than cores, give the bits of one rank.
//
// The hosts are network namespaces on a bridge. The test first moves into namespaces of its own, so this
// network reaches nothing else and vanishes with it.
#include "tests/support/survival.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/stat.h>

#define NETWORK "10.77.0."

enum { HOSTS = 3, RANKS_PER_HOST = 2 };

// Stands in for ssh. With a name of its own, a host shares no memory with the others.
static const char agent_script[] = "#!/bin/sh\n"
                                   "host=host${1##*.}\n"
                                   "shift\n"
                                   "exec ip netns exec $host unshare --uts sh -c \"hostname $host; $*\"\n";

static bool isolate(void) {
    return unshare(CLONE_NEWNS | CLONE_NEWNET) == 0 &&
           mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
           mount("tmpfs", "/run", "tmpfs", 0, NULL) == 0 &&
           run_shell("ip link add hub type bridge").status == 0;
}

static bool has_hosts(void) {
    static bool tried, made;
    if (tried)
        return made;
    tried = true;
    if (!isolate())
        return false;
    REQUIRE_EXIT(run_shell("set -e; ip link set lo up; ip address add " NETWORK
                           "254/24 dev hub; ip link set hub up\n"
                           "for n in $(seq %d); do\n"
                           "  ip netns add host$n\n"
                           "  ip link add port$n type veth peer name wire netns host$n\n"
                           "  ip link set port$n master hub up\n"
                           "  ip -n host$n address add " NETWORK "$n/24 dev wire\n"
                           "  ip -n host$n link set wire up\n"
                           "  ip -n host$n link set lo up\n"
                           "done",
                           HOSTS),
                 0);
    REQUIRE(chmod(write_scratch("agent", agent_script), 0755) == 0);
    return made = true;
}

static double bytes_sent_by(int host) {
    const program_result counter =
        run_shell("ip netns exec host%d cat /sys/class/net/wire/statistics/tx_bytes", host);
    return strtod(REQUIRE_EXIT(counter, 0).output, NULL);
}

static program_result run_on_hosts(int hosts, const char *arguments) {
    const char *list = "";
    for (int host = 1; host <= hosts; host++)
        list = text_of("%s%s" NETWORK "%d:%d", list, host > 1 ? "," : "", host, RANKS_PER_HOST);
    return run_shell(
        "timeout 600 mpirun --host %s -n %d --bind-to none --mca plm_rsh_agent %s "
        "--mca plm_rsh_no_tree_spawn 1 --mca pml ob1 --mca btl tcp,self --mca mpi_yield_when_idle 1 "
        "--mca btl_tcp_if_include " NETWORK "0/24 --mca oob_tcp_if_include " NETWORK "0/24 %s %s",
        list, hosts * RANKS_PER_HOST, scratch_path("agent"), program_line(1), arguments);
}

static void check_across_hosts(const char *case_path) {
    if (!has_hosts()) {
        skip_test("network namespaces need root and iproute2");
        return;
    }
    const char *alone = run_case(1, case_path, ""), *spread = fresh_path("hosts"),
               *moved = fresh_path("hosts");
    double sent[HOSTS];
    for (int host = 0; host < HOSTS; host++)
        sent[host] = bytes_sent_by(host + 1);
    REQUIRE_EXIT(run_on_hosts(HOSTS, text_of("run %s -o %s", case_path, spread)), 0);
    CHECK(summary_number(spread, "ranks") == HOSTS * RANKS_PER_HOST);
    CHECK_SAME_RUNS(alone, spread);
    for (int host = 0; host < HOSTS; host++) {
        sent[host] = bytes_sent_by(host + 1) - sent[host];
        printf("host %d sent %.1f MB, ", host + 1, sent[host] / 1e6);
        // Far more than starting the ranks takes.
        CHECK(sent[host] > 2e5);
    }
    REQUIRE_EXIT(run_on_hosts(HOSTS, text_of("run %s -o %s --steps 60", case_path, moved)), 0);
    REQUIRE_EXIT(run_on_hosts(HOSTS - 1, text_of("resume %s", moved)), 0);
    CHECK_SAME_RUNS(alone, moved);
}

static void sph_on_16_ranks(void) {
    CHECK_SAME_ON_RANKS(write_busy_sph_case(), "", 16);
}

static void fdtd_on_16_ranks(void) {
    CHECK_SAME_ON_RANKS(write_busy_fdtd_case(), "", 16);
}

static void sph_across_hosts(void) {
    check_across_hosts(write_busy_sph_case());
}

static void fdtd_across_hosts(void) {
    check_across_hosts(write_busy_fdtd_case());
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(sph_on_16_ranks), TEST(fdtd_on_16_ranks), TEST(sph_across_hosts),
                                      TEST(fdtd_across_hosts)};
    return RUN_TESTS(argc, argv, tests);
}
