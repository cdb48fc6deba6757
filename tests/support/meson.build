# A test that runs the program lists lockstep_program under 'depends'.
test_support = declare_dependency(
  link_with: static_library('test-support',
    'allocator.c', 'display.c', 'files.c', 'ports.c', 'process.c',
    c_args: [
      '-D_XOPEN_SOURCE=700',
      '-DLOCKSTEP_PATH="@0@"'.format(lockstep_program.full_path()),
      '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
      '-DBUILD_ROOT="@0@"'.format(meson.project_build_root()),
    ],
    include_directories: [include_directories('..'), sim_public],
    dependencies: cmocka),
  include_directories: include_directories('..'),
  dependencies: cmocka)
