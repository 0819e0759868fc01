#include "app/post/job.h"
#include "io/post/describe.h"

static wm_status describe_source(wm_invocation *invocation) {
    return wm_describe(wm_job_source(invocation), &invocation->output);
}

const wm_command wm_info_command = {
    .name = "info",
    .operands = "SOURCE",
    .operand_count = 1,
    .summary = "list what a run's folder or one of its HDF5 files holds",
    .examples = "  wavemote info dam_break_3d.out\n"
                "  wavemote info dam_break_3d.out/snapshots/particles_000012.hdf\n",
    .run = describe_source,
};
