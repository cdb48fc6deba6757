netcode_sources += files('message.c', 'paths.c', 'server.c', 'switchboard.c', 'tunnel.c')
