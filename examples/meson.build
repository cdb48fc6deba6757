# Each folder adds {'name': ..., 'library': ...} to example_games. The library defines
# `const ls_game NAME_game`, which the program then offers as `--game NAME`.
example_games = []
sdl = dependency('sdl2', required: get_option('windows'), include_type: 'system')

subdir('common')
subdir('tug')
subdir('skirmish')
subdir('scenario')
subdir('duel')
subdir('santa')
subdir('economy')
