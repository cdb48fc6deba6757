# The test puts the project under subprojects/lockstep in a copy of this folder.
project('consumer', 'c')
lockstep = dependency('lockstep', default_options: ['tests=disabled', 'benchmarks=disabled'])
executable('whole', 'main.c', dependencies: lockstep)
executable('sim', 'main.c', dependencies: dependency('lockstep-sim'))
