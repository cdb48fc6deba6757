fuzz_stage = files('stage.c', 'strict_game.c')
fuzz_targets = {'playback': declare_dependency(sources: fuzz_stage + files('playback.c'))}
if cc.has_link_argument('-Wl,--wrap=ls_link_post')
  fuzz_targets += {'rogue': declare_dependency(
    sources: fuzz_stage + files('edit.c', 'rogue.c'),
    link_args: '-Wl,--wrap=ls_link_post')}
endif

foreach name, target : fuzz_targets
  test_programs += {'name': 'fuzz/' + name, 'dependencies': [target]}
  if cc.get_id() == 'clang'
    executable('fuzz-' + name, name + '_fuzzer.c',
      link_args: '-fsanitize=fuzzer',
      dependencies: [netcode_internal, target],
      build_by_default: false)
  endif
endforeach
