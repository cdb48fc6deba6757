script_rig = declare_dependency(
  link_with: static_library('script-rig', 'rig.c', 'fuzz/targets.c', script_stage,
    include_directories: cli_include,
    dependencies: [sim_internal, test_support]),
  include_directories: cli_include)

foreach name : ['cases', 'diagnostics', 'embedding', 'expressions', 'fuzz', 'image', 'language', 'state']
  test_programs += {'name': 'script/' + name, 'dependencies': [script_rig]}
endforeach


script_without_compiler = executable('without_compiler', 'without_compiler.c', script_stage,
  custom_target('print_image.h',
    input: 'cases/01-print.mn',
    output: 'print_image.h',
    command: [lockstep_program, 'script', 'compile', '@INPUT@', '@OUTPUT@', '--c-array', 'print_image']),
  include_directories: cli_include,
  dependencies: sim_internal)
test_programs += {'name': 'script/command', 'depends': [lockstep_program, script_without_compiler]}
test_programs += {
  'name': 'script/scenario',
  'dependencies': [scenario_dependency],
  'depends': [lockstep_program],
}

# Built by fuzz/run.
foreach target : ['source', 'image']
  executable('fuzz_' + target, 'fuzz/entry.c',
    c_args: '-DFUZZ_TARGET=fuzz_' + target,
    link_args: '-fsanitize=fuzzer',
    dependencies: [script_rig, sim_internal],
    build_by_default: false)
endforeach
