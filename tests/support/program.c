#include "tests/support/program.h"

#include "io/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINE_SIZE = 16384, POLL_MICROSECONDS = 2000 };

#define PRINT_ARGUMENTS(line, format)                                                                        \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        vsnprintf((line), sizeof(line), (format), arguments);                                                \
        va_end(arguments);                                                                                   \
    } while (0)

static const char *program_path(void) {
    const char *given = getenv("WAVEMOTE_PROGRAM");
    if (given)
        return given;
    wm_path own = {0};
    const bool is_known = readlink("/proc/self/exe", own.text, PATH_MAX) > 0;
    const char *beside = text_of("%s/wavemote", wm_path_parent(own.text).text);
    const char *above = text_of("%s/../wavemote", wm_path_parent(own.text).text);
    if (is_known && access(beside, X_OK) == 0)
        return beside;
    return is_known && access(above, X_OK) == 0 && !wm_path_is_folder(above) ? above : "wavemote";
}

const char *program_line(int ranks) {
    setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 0);
    setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 0);
    // After a rank fails, mpirun would wait two seconds before it kills those that have ended anyway.
    setenv("OMPI_MCA_odls_base_sigkill_timeout", "0", 0);
    if (ranks == 1)
        return text_of("'%s'", program_path());
    return text_of("mpirun --oversubscribe --bind-to none --mca mpi_yield_when_idle 1 -n %d '%s'", ranks,
                   program_path());
}

background_job start_shell(const char *format, ...) {
    char line[LINE_SIZE];
    PRINT_ARGUMENTS(line, format);
    background_job job = {.command = text_of("%s", line),
                          .output_path = fresh_path("output"),
                          .errors_path = fresh_path("errors")};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, job.output_path, O_WRONLY | O_CREAT, 0666);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, job.errors_path, O_WRONLY | O_CREAT, 0666);
    char *const words[] = {"bash", "-c", line, NULL};
    const int error = posix_spawnp(&job.id, words[0], &files, NULL, words, environ);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0)
        abandon_test(__FILE__, __LINE__, line, strerror(error));
    return job;
}

program_result wait_for_job(const background_job *job) {
    int status = 0;
    while (waitpid(job->id, &status, 0) < 0)
        if (errno != EINTR)
            abandon_test(__FILE__, __LINE__, job->command, strerror(errno));
    return (program_result){.command = job->command,
                            .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            .output = read_file(job->output_path, NULL),
                            .errors = read_file(job->errors_path, NULL)};
}

void wait_for_file(const background_job *job, const char *path) {
    for (siginfo_t ended = {0}; !wm_path_exists(path); usleep(POLL_MICROSECONDS)) {
        if (ended.si_pid != 0)
            abandon_test(__FILE__, __LINE__, text_of("%s never came", path), wait_for_job(job).errors);
        waitid(P_PID, (id_t)job->id, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
}

size_t children_of_job(const background_job *job, pid_t *children, size_t most) {
    const name_list processes = list_folder("/proc");
    size_t count = 0;
    for (size_t index = 0; index < processes.count && count < most; index++) {
        const long id = strtol(processes.names[index], NULL, 10);
        wm_text facts = {0};
        // The line reads "ID (NAME) STATE PARENT ...".
        const bool is_read =
            id > 0 && wm_file_read(wm_path_print("/proc/%ld/stat", id).text, &facts) == WM_OK;
        const char *name_end = is_read ? strrchr(wm_text_string(&facts), ')') : NULL;
        if (name_end && strtol(name_end + strlen(") S"), NULL, 10) == job->id)
            children[count++] = (pid_t)id;
        wm_text_free(&facts);
    }
    return count;
}

program_result run_shell(const char *format, ...) {
    char line[LINE_SIZE];
    PRINT_ARGUMENTS(line, format);
    const background_job job = start_shell("%s", line);
    return wait_for_job(&job);
}

program_result run_program(int ranks, const char *format, ...) {
    char line[LINE_SIZE];
    PRINT_ARGUMENTS(line, format);
    return run_shell("%s %s", program_line(ranks), line);
}

static const char *account_of(const program_result *result) {
    return text_of("exit status %d\n%s%s", result->status, result->output, result->errors);
}

program_result require_exit(program_result result, int status, const char *file, int line) {
    if (result.status != status)
        abandon_test(file, line, text_of("%s should give %d", result.command, status), account_of(&result));
    record_check(true, file, line, "%s", result.command);
    return result;
}

void check_error(program_result result, int status, const char *part, const char *file, int line) {
    const char *found = strstr(result.errors, part);
    record_check(result.status == status && found && !strstr(found + 1, part), file, line,
                 "%s should give %d and say \"%s\" once: %s", result.command, status, part,
                 account_of(&result));
}

const char *run_case(int ranks, const char *case_path, const char *options) {
    const char *folder = fresh_path("run");
    REQUIRE_EXIT(run_program(ranks, "run '%s' -o '%s' %s", case_path, folder, options), 0);
    return folder;
}
