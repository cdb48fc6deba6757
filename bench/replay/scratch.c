#include "scratch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

bool scratch_open(bench_run *run, scratch *files) {
    const char *parent = getenv("TMPDIR");
    snprintf(files->folder, sizeof files->folder, "%s/lockstep-bench-XXXXXX",
             parent != NULL ? parent : "/tmp");
    if (mkdtemp(files->folder) == NULL) {
        bench_fail(run, "The folder %s cannot be made.", files->folder);
        return false;
    }
    snprintf(files->replay, sizeof files->replay, "%s/log.lsr", files->folder);
    snprintf(files->dump, sizeof files->dump, "%s/log.json", files->folder);
    snprintf(files->peak, sizeof files->peak, "%s/peak", files->folder);
    return true;
}

void scratch_close(const scratch *files) {
    remove(files->replay);
    remove(files->dump);
    remove(files->peak);
    remove(files->folder);
}

double file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (double)status.st_size : NAN;
}
