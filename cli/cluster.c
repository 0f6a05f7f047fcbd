#include "cli/cluster.h"

#include "cli/mpi/module.h"
#include "cli/progress.h"
#include "core/libraries.h"
#include "core/parallel.h"
#include "core/text.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Launchers announce themselves through PMI or PMIx. The program's run path leads to the module. */
static nnl_status join_ranks(const nnl_ranks **ranks, nnl_arena *arena, nnl_error *err) {
    const char *size = getenv("PMI_SIZE");
    const bool has_company = size && strcmp(size, "1") != 0;
    void *module = has_company || getenv("PMIX_RANK")
                       ? dlopen("nnloop-mpi.so", RTLD_NOW | RTLD_GLOBAL)
                       : nullptr;
    if (!module) {
        return has_company ? NNL_FAIL(err, NNL_NOWHERE,
                                      "this nnloop has no MPI (%s); install it, as with "
                                      "libmpich-dev, and build again, or run without mpiexec",
                                      dlerror())
                           : NNL_OK;
    }
    typeof(nnl_mpi_start) *start = (typeof(start))dlsym(module, "nnl_mpi_start");
    const nnl_ranks joined = start();
    *ranks = NNL_COPY(arena, nnl_ranks, &joined, 1);
    const size_t share = (size_t)sysconf(_SC_NPROCESSORS_ONLN) / joined.neighbours;
    nnl_set_default_threads(nnl_team_size(0, share));
    return NNL_OK;
}

nnl_status run_shared_study(invocation *call, bool needs_sweep,
                            nnl_status (*study)(loaded_study *loaded, nnl_error *err),
                            nnl_error *err) {
    const nnl_ranks *ranks = nullptr;
    loaded_study loaded;
    NNL_TRY(join_ranks(&ranks, call->arena, err));
    const bool leads = nnl_ranks_index(ranks) == 0;
    nnl_status status = nnl_ranks_agree(ranks, load_study(call, needs_sweep, &loaded, err), err);
    if (status == NNL_OK) {
        progress_line line;
        loaded.options.ranks = ranks;
        loaded.options.progress = progress_of_work(&line);
        status = study(&loaded, err);
        progress_end(&line);
    }
    if (ranks && status == NNL_NO_MEMORY) {
        return status; /* the others may be waiting for this one; the launcher ends them */
    }
    if (status == NNL_OK && leads) {
        present(call, &loaded.findings, loaded.options.folder);
    }
    if (ranks) {
        ranks->finish();
    }
    return leads ? status : NNL_OK;
}
