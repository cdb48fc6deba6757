netcode_sources += files('advert.c', 'beacon.c', 'finder.c', 'interfaces.c', 'schema_hash.c')
