/* The one place where the compiler and the VM meet. */
#include "base/error.h"
#include "base/memory.h"

#include <lockstep/script.h>

static ls_result report(const ls_compilation *compilation, const ls_script_def *def,
                        ls_error *error) {
    for (size_t i = 0; ls_compilation_diagnostic(compilation, i) != NULL; i++) {
        const ls_diagnostic *found = ls_compilation_diagnostic(compilation, i);
        if (found->is_error) {
            return LS_FAIL(error, LS_ERROR_SCRIPT, "%s:%ld:%ld: error: %s.", found->file,
                           (long)found->line, (long)found->column, found->text);
        }
        if (def->trace_level != LS_LOG_ERROR) {
            ls_log(&def->trace, LS_LOG_WARNING, "%s:%ld:%ld: warning: %s.", found->file,
                   (long)found->line, (long)found->column, found->text);
        }
    }
    return LS_OK;
}

ls_script *ls_script_create_from_source_sized(const ls_script_def *def,
                                              const ls_script_source *source, ls_error *error,
                                              size_t def_size, size_t source_size) {
    ls_script_def given;
    ls_copy_sized(&given, sizeof given, def, def == NULL ? 0 : def_size);
    ls_compilation *compilation = ls_script_compile_sized(source, error, source_size);
    ls_script *script = NULL;
    if (compilation != NULL && report(compilation, &given, error) == LS_OK) {
        given.image = ls_compilation_image(compilation, &given.image_size);
        script = ls_script_create(&given, error);
    }
    ls_compilation_destroy(compilation);
    return script;
}
