rogue_link_arguments = ['-Wl,--wrap=ls_link_post']
if not cc.has_multi_link_arguments(rogue_link_arguments)
  subdir_done()
endif
rogue = declare_dependency(
  sources: files('edit.c', 'rogue.c', 'strict_game.c'),
  link_args: rogue_link_arguments)

test_programs += {'name': 'fuzz/rogue', 'dependencies': [rogue]}
if cc.get_id() == 'clang'
  executable('fuzz-match', 'fuzzer.c',
    link_args: '-fsanitize=fuzzer',
    dependencies: [netcode_internal, rogue],
    build_by_default: false)
endif
