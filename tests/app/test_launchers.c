// The program in the environments that launchers give it. tests/app/validate_slurm.c uses a real Slurm.
#include "io/files/files.h"
#include "tests/support/program.h"

#define JOB "SLURM_JOBID=1 SLURM_NODELIST=localhost SLURM_NTASKS=4 "
#define STEP JOB "SLURM_STEP_ID=0 "

static program_result check_missing_case(const char *environment) {
    return run_shell("%s %s check missing.yaml", environment, program_line(1));
}

static void tasks_that_mpi_cannot_join_are_refused(void) {
    CHECK_ERROR(check_missing_case(STEP "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0"), 2, "srun started 4 tasks");
    CHECK_ERROR(check_missing_case(STEP "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=3"), 2, "use 'srun --mpi=pmix'");
    CHECK_ERROR(check_missing_case("PMI_RANK=1 PMI_SIZE=2"), 2, "started 2 tasks");
}

static void a_lone_task_runs(void) {
    CHECK_ERROR(check_missing_case(JOB "SLURM_PROCID=0"), 2, "missing.yaml: error");
    CHECK_ERROR(check_missing_case(STEP "SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0"), 2, "missing.yaml: error");
}

static void a_serial_command_runs_in_the_first_task_alone(void) {
    // Each ends with the variable of the task's number.
    static const char *const launchers[] = {STEP "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID",
                                            STEP "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1 PMI_SIZE=2 PMI_RANK",
                                            "PMIX_RANK", "FLUX_TASK_RANK", "PALS_RANKID"};
    for (size_t index = 0; index < WM_COUNT(launchers); index++)
        for (int task = 0; task < 2; task++) {
            const char *path = text_of("%s.yaml", fresh_path("new")),
                       *start = text_of("%s=%d %s", launchers[index], task, program_line(1));
            REQUIRE_EXIT(run_shell("%s new '%s'", start, path), 0);
            CHECK(wm_path_exists(path) == (task == 0));
            const program_result mistake = run_shell("%s expert", start);
            CHECK(task == 0 ? mistake.status == 2 && *mistake.errors
                            : mistake.status == 0 && !*mistake.errors);
        }
    const char *path = text_of("%s.yaml", fresh_path("new"));
    REQUIRE_EXIT(run_program(2, "new '%s'", path), 0);
    CHECK(wm_path_exists(path));
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(tasks_that_mpi_cannot_join_are_refused), TEST(a_lone_task_runs),
                                      TEST(a_serial_command_runs_in_the_first_task_alone)};
    return RUN_TESTS(argc, argv, tests);
}
