tool_sources += files('bundle.c', 'check.c', 'conditions.c', 'trials.c')
tool_commands += ['check', 'bundle']
