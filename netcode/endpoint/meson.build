netcode_sources += files('endpoint.c')
