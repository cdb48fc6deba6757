world_harness = declare_dependency(
  link_with: static_library('world-harness', 'harness.c',
    dependencies: [sim_internal, test_support]))

foreach name : ['past', 'regions']
  test_programs += {'name': 'world/' + name, 'dependencies': [world_harness]}
endforeach
test_programs += {'name': 'world/duel', 'dependencies': [world_harness, duel_dependency]}

if sdl.found()
  test('duel_window', duel_window, args: ['--bot', '--seed', '1', '--turns', '20'],
    env: ['SDL_VIDEODRIVER=dummy', 'SDL_RENDER_DRIVER=software', 'SDL_FRAMEBUFFER_ACCELERATION=0'],
    suite: 'world')
endif

cpp_compiler = find_program('c++', 'clang++', required: false)
test('field_types', find_program('field_types.sh'),
  args: [meson.project_source_root() / 'sim' / 'include', cc.cmd_array()[-1]]
    + (cpp_compiler.found() ? [cpp_compiler.full_path()] : []),
  suite: 'world')
