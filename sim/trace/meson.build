sim_sources += files('bots.c', 'follow.c', 'format.c', 'lead.c', 'recorded.c')
