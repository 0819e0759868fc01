// The manual's Slurm scripts, to the letter, on a Slurm of one node.
//
// The test first moves into namespaces of its own, so that the daemons have no network but the loopback.
#include "tests/support/run_folder.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#define OCLGRIND_DRIVER "/usr/lib/oclgrind/liboclgrind-rt-icd.so"

// The node has two of the host's cores, and claims two GPUs. A requeued job waits for `cred_expire`.
static const char set_up[] =
    "set -e; mkdir state spool; ln -s /dev/null gpu0; ln -s /dev/zero gpu1; mungekey --keyfile $PWD/key\n"
    // Slurm resolves no address on a host that has 127.0.0.1 alone.
    "ip link set lo up; ip address add 127.0.0.2/8 dev lo\n"
    "echo Name=gpu File=$PWD/gpu[0-1] >gres.conf\n"
    "printf '%s\\n' ClusterName=test SlurmctldHost=localhost SlurmUser=root "
    "AuthInfo=socket=$PWD/munge,cred_expire=10 SchedulerParameters=sched_interval=1,batch_sched_delay=0 "
    "StateSaveLocation=$PWD/state SlurmdSpoolDir=$PWD/spool SlurmctldPidFile=$PWD/slurmctld.pid "
    "SlurmdPidFile=$PWD/slurmd.pid ProctrackType=proctrack/linuxproc TaskPlugin=task/affinity "
    "SelectType=select/cons_tres SelectTypeParameters=CR_Core SlurmdParameters=config_overrides "
    "GresTypes=gpu MailProg=/bin/true "
    "'NodeName=localhost Sockets=1 CoresPerSocket=2 ThreadsPerCore=1 Gres=gpu:2' "
    "'PartitionName=all Nodes=ALL Default=YES' >slurm.conf\n";

static const char waves[] =
    "wavemote: 1\nparameters: {f: 10 GHz}\ndomain: {min: [0, 0], max: [32 mm, 16 mm]}\n"
    "time: {end: 0.2 ns}\ncheckpoint: {steps: 10}\n"
    "fdtd:\n  spacing: 1 mm\n  boundaries: pec\n"
    "  sources: {feed: {dipole: [9 mm, 5 mm], field: Ez, signal: sin(2 * pi * f * t)}}\n"
    "probes: {near: {point: [20 mm, 9 mm], field: Ez}}\n";

static background_job daemons[3];
static size_t daemon_count;

static const char *run_in(const char *folder, const char *line) {
    return REQUIRE_EXIT(run_shell("cd '%s' && %s", folder, line), 0).output;
}

static void await(const char *folder, const char *condition) {
    run_in(
        folder,
        text_of("until %s; do ((SECONDS < 120)) || { tail -n 20 slurm-*.out >&2; exit 1; }; sleep 0.2; done",
                condition));
}

static void start_daemon(const char *folder, const char *line, const char *readiness) {
    daemons[daemon_count++] = start_shell("cd '%s' && exec setpriv --pdeathsig TERM %s", folder, line);
    await(folder, readiness);
}

static bool start_slurm(void) {
    if (run_shell("hash munged slurmctld slurmd sbatch ip && (($(nproc) > 1)) && test -e " OCLGRIND_DRIVER)
                .status != 0 ||
        unshare(CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWUTS) != 0)
        return false;
    REQUIRE(mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
            mount("tmpfs", "/run", "tmpfs", 0, NULL) == 0);
    REQUIRE(sethostname("localhost", strlen("localhost")) == 0);
    const char *folder = scratch_path("");
    run_in(folder, set_up);
    setenv("SLURM_CONF", scratch_path("slurm.conf"), 1);
    run_in(folder, text_of("mkdir bin && ln -s \"$(realpath %s)\" bin/wavemote", program_line(1)));
    setenv("PATH", text_of("%s:%s", scratch_path("bin"), getenv("PATH")), 1);
    start_daemon(
        folder,
        "munged --foreground --force --socket $PWD/munge --key-file $PWD/key --pid-file $PWD/munged.pid "
        "--seed-file $PWD/seed",
        "test -S munge");
    start_daemon(folder, "slurmctld -D", "scontrol ping");
    start_daemon(folder, "slurmd -D", "sinfo -h | grep -w idle");
    return true;
}

// No check can run here, as no test does.
static void stop_slurm(void) {
    static const char cancel[] =
        "scancel --partition all; timeout 60 sh -c 'while squeue -h | grep -q .; do sleep 1; done'";
    if (daemon_count == WM_COUNT(daemons) && system(cancel) != 0)
        puts("some jobs did not end");
    while (daemon_count > 0) {
        kill(daemons[--daemon_count].id, SIGTERM);
        waitpid(daemons[daemon_count].id, NULL, 0);
    }
}

// A folder with the case as case.yaml. Gives NULL, and skips the test, if Slurm cannot run here.
static const char *prepare_job(const char *case_text) {
    static bool tried, started;
    if (!tried) {
        tried = true;
        started = start_slurm();
    }
    if (!started) {
        skip_test("needs root, two cores, and the packages slurmctld, slurmd, munge, iproute2 and oclgrind");
        return NULL;
    }
    const char *folder = fresh_path("job");
    run_in("/", text_of("mkdir '%s' && cp '%s' '%s/case.yaml'", folder, write_case(case_text), folder));
    return folder;
}

// Saves the page's batch script as job.sh.
static void copy_script(const char *page, const char *folder) {
    const char *start = strstr(read_file(source_path(page), NULL), "#!/bin/bash\n#SBATCH");
    REQUIRE(start && strstr(start, "```"));
    write_bytes(text_of("%s/job.sh", folder), start, (size_t)(strstr(start, "```") - start));
}

static void check_script(int tasks, int cores_each) {
    // Oclgrind calls itself a GPU. It cannot run `restrict` pointers once they are inlined.
    static const char gpu[] = "export OCL_ICD_VENDORS=" OCLGRIND_DRIVER " OCLGRIND_NUM_THREADS=1 "
                              "OCLGRIND_BUILD_OPTIONS=-Drestrict=";
    const char *folder = prepare_job(waves);
    if (!folder)
        return;
    copy_script("docs/clusters.md", folder);
    const char *submit = text_of(
        "%s; sbatch --parsable --nodes=1 --ntasks-per-node=%d --gpus-per-node=%d --cpus-per-task=%d job.sh",
        gpu, tasks, tasks, cores_each);
    const long job = strtol(run_in(folder, submit), NULL, 10);
    await(folder, "test -e case.out/checkpoint.h5");
    CHECK_CONTAINS(run_in(folder, text_of("scontrol show step %ld.0", job)),
                   text_of("CPUs=%d Tasks=%d", tasks * cores_each, tasks));
    run_in(folder, text_of("scancel --signal=USR2 %ld", job));
    await(folder, "squeue -h | grep -w PD");
    const char *output = text_of("%s/case.out", folder);
    CHECK(strcmp(summary_text(output, "status"), "stopped") == 0);
    await(folder, "[[ ! $(squeue -h) ]]");
    const char *account = run_in(folder, text_of("scontrol show job %ld", job));
    CHECK_CONTAINS(account, "JobState=COMPLETED");
    CHECK_CONTAINS(account, "Restarts=1");
    CHECK(summary_number(output, "ranks") == tasks);
    run_in(folder, text_of("%s; wavemote run case.yaml -o unbroken", gpu));
    CHECK_SAME_RUNS(text_of("%s/unbroken", folder), output);
}

static void the_script_requeues_and_finishes(void) {
    check_script(2, 1);
    check_script(1, 2);
}

static void the_array_shares_out_a_sweep(void) {
    const char *folder =
        prepare_job(text_of("%ssweep:\n  grid: {f: {from: 5 GHz, to: 16 GHz, count: 12}}\n", waves));
    if (!folder)
        return;
    copy_script("docs/sweeps.md", folder);
    run_in(folder, "sbatch --wait job.sh || { tail slurm-*.out >&2; exit 1; }");
    CHECK(strcmp(run_in(folder, "ls slurm-*.out | wc -l"), "10\n") == 0);
    CHECK(strcmp(run_in(folder, "grep -c finished case.out/sweep.csv"), "12\n") == 0);
}

static void srun_runs_each_command_once_or_says_how(void) {
    const char *folder = prepare_job(waves);
    if (!folder)
        return;
    const program_result plain = run_shell("cd '%s' && srun -n 2 wavemote run case.yaml", folder);
    CHECK(plain.status == 2);
    CHECK_CONTAINS(plain.errors, "use 'srun --mpi=pmix'");
    run_in(folder, "srun -n 1 wavemote run case.yaml");
    const char *once = run_in(folder, "wavemote info case.out");
    CHECK(strcmp(run_in(folder, "srun -n 2 wavemote info case.out"), once) == 0);
    CHECK(strcmp(run_in(folder, "srun --mpi=pmix -n 2 wavemote info case.out"), once) == 0);
    run_in(folder,
           "sbatch --wait -n 2 -o batch.out --wrap 'wavemote check case.yaml >&2 && wavemote info case.out' "
           "-e batch.errors");
    CHECK(strcmp(read_file(text_of("%s/batch.out", folder), NULL), once) == 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(the_script_requeues_and_finishes),
                                      TEST(the_array_shares_out_a_sweep),
                                      TEST(srun_runs_each_command_once_or_says_how)};
    const int status = RUN_TESTS(argc, argv, tests);
    stop_slurm();
    return status;
}
