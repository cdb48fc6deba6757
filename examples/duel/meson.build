duel_library = static_library('duel-game', 'duel.c', 'bot.c', embed_script.process('enemy.mn'),
  include_directories: sim_public,
  pic: true)
example_games += {'name': 'duel', 'library': duel_library}
duel_dependency = declare_dependency(
  link_with: [duel_library, sim_objects],
  include_directories: [include_directories('..'), sim_public])

if sdl.found()
  duel_window = executable('duel', 'window.c', 'draw.c',
    dependencies: [duel_dependency, window_dependency])
endif
