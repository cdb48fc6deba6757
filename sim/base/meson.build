sim_sources += files('bytes.c', 'error.c', 'memory.c', 'text.c')
