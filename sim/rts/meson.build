sim_sources += files('arguments.c', 'crowd.c', 'grid.c', 'grid_query.c', 'kernels.c', 'kernels_avx2.c',
  'kernels_neon.c', 'kernels_portable.c', 'kernels_reference.c', 'rescue.c', 'route_builder.c', 'routes.c',
  'selection.c', 'shadows.c', 'sort.c', 'steering.c', 'terrain.c', 'units.c', 'vision.c')

# MinGW's gcc puts 32-byte vectors on a stack that is aligned to 16. The assembler can make up for it.
if host_machine.system() == 'windows' and cc.has_argument('-Wa,-muse-unaligned-vector-move')
  sim_arguments += ['-Wa,-muse-unaligned-vector-move', '-DLS_UNALIGNED_VECTOR_MOVES']
endif

subdir('nav')
subdir('contacts')
subdir('movement')
