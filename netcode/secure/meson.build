netcode_sources += files(
  'digest.c', 'handshake.c', 'identity.c', 'session.c')
