sim_sources += files('bytes.c', 'error.c', 'fifo.c', 'file.c', 'memory.c', 'text.c', 'version.c')
sim_arguments += '-DLS_VERSION_TEXT="@0@"'.format(meson.project_version())
