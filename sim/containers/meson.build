sim_sources += files('container.c', 'list.c', 'map.c', 'pool.c', 'slots.c')
