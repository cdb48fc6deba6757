netcode_sources += files(
  'cache.c', 'lobby.c', 'open.c', 'presence.c', 'records.c', 'resume.c', 'roster.c', 'saves.c',
  'settings.c', 'status.c', 'update.c')
