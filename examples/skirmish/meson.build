skirmish_library = static_library('skirmish-game',
  files('armies.c', 'bot.c', 'combat.c', 'commands.c', 'game.c', 'map.c', 'settings.c', 'state.c'),
  include_directories: sim_public,
  pic: true)
example_games += {'name': 'skirmish', 'library': skirmish_library}
skirmish_dependency = declare_dependency(
  link_with: [skirmish_library, sim_objects],
  include_directories: [include_directories('..'), sim_public])
