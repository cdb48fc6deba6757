netcode_sources += files(
  'lobby.c', 'open.c', 'presence.c', 'settings.c', 'status.c', 'update.c')
