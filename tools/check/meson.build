tool_sources += files('builds.c', 'bundle.c', 'check.c', 'conditions.c', 'runner.c', 'ties.c', 'trials.c')
tool_commands += ['check', 'bundle']
