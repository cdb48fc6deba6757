rts_sandbox = files('sandbox.c')
foreach name : ['crowd', 'grid', 'kernels', 'routes', 'selection', 'sort', 'terrain', 'units', 'vision']
  test_programs += {'name': 'rts/' + name, 'sources': rts_sandbox}
endforeach
test_programs += {
  'name': 'rts/skirmish',
  'sources': files('bot_match.c'),
  'depends': [lockstep_program],
  'dependencies': [skirmish_dependency, dependency('threads')],
}
if (is_variable('skirmish_window') and find_program('Xvfb', required: false).found()
    and find_program('xdotool', required: false).found())
  test_programs += {'name': 'rts/window', 'depends': [skirmish_window]}
endif

test('fingerprint',
  executable('fingerprint', 'fingerprint.c', 'bot_match.c',
    include_directories: include_directories('..'),
    dependencies: skirmish_dependency),
  suite: 'rts',
  timeout: 300)
