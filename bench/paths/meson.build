path_judge = declare_dependency(sources: files('judge.c'),
  include_directories: include_directories('..'),
  dependencies: cc.find_library('m', required: false))
map_file = declare_dependency(sources: files('map_file.c'),
  include_directories: include_directories('..'),
  dependencies: cli_internal)

# Recast and Detour are C++, and Debian gives them no pkg-config file.
recast = dependency('', required: false)
if add_languages('cpp', native: false, required: get_option('benchmarks'))
  recast_libraries = []
  recast_found = true
  foreach name : ['Recast', 'Detour', 'DetourCrowd']
    recast_libraries += meson.get_compiler('cpp').find_library(name, required: get_option('benchmarks'))
    recast_found = recast_found and recast_libraries[-1].found()
  endforeach
  if recast_found
    recast = declare_dependency(dependencies: recast_libraries)
  endif
endif

bench_sources += files('made_maps.c')
bench_dependencies += path_judge
if recast.found()
  bench_names += ['paths', 'paths_sight']
  bench_sources += files('detour.cpp', 'paths.c', 'sight.c')
  bench_dependencies += [recast, map_file]
endif
