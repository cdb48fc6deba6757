rts_sandbox = files('sandbox.c')
foreach name : ['crowd', 'grid', 'kernels', 'routes', 'selection', 'sort', 'terrain', 'units', 'vision']
  test_programs += {'name': 'rts/' + name, 'sources': rts_sandbox}
endforeach
test_programs += {
  'name': 'rts/skirmish',
  'sources': files('bot_match.c'),
  'dependencies': [skirmish_dependency, dependency('threads')],
}

test('fingerprint',
  executable('fingerprint', 'fingerprint.c', 'bot_match.c',
    include_directories: include_directories('..'),
    dependencies: skirmish_dependency),
  suite: 'rts',
  timeout: 300)
