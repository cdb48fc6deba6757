netcode_sources += files(
  'handshake.c', 'identity.c', 'session.c')
