sim_sources += files('carry.c', 'encoder.c', 'format.c', 'load.c', 'losses.c', 'migrate.c',
  'reader.c', 'regions.c', 'resume.c', 'upgrade.c', 'writer.c')
