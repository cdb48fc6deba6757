world_harness = declare_dependency(
  link_with: static_library('world-harness', 'harness.c',
    dependencies: [sim_internal, test_support]))

foreach name : ['past', 'regions']
  test_programs += {'name': 'sim/world/' + name, 'dependencies': [world_harness]}
endforeach

cpp_compiler = find_program('c++', 'clang++', required: false)
test('sim/world/field_types', find_program('field_types.sh'),
  args: [meson.project_source_root() / 'sim' / 'include', cc.cmd_array()[-1]]
    + (cpp_compiler.found() ? [cpp_compiler.full_path()] : []),
  suite: ['sim', 'world'])
