# The tests and the benchmark run scripts on the same stage.
script_stage = files('stage.c')

tool_sources += script_stage + files('compile.c', 'load.c', 'run.c', 'script.c')
tool_commands += 'script'
