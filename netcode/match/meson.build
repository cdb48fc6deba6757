netcode_sources += files(
  'lobby.c', 'open.c', 'settings.c', 'status.c', 'update.c')
