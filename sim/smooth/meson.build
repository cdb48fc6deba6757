sim_sources += files('drawing.c', 'lag.c')
