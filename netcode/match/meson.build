netcode_sources += files(
  'lobby.c', 'open.c', 'presence.c', 'records.c', 'resume.c', 'settings.c', 'status.c', 'update.c')
