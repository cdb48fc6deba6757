party = declare_dependency(
  link_with: static_library('test-party', 'lab.c', 'party.c',
    dependencies: [netcode_internal, test_support, namespaces, tug_dependency]),
  dependencies: [namespaces, tug_dependency])

test_programs += [
  {'name': 'lan/switchboard'},
  {'name': 'lan/transport', 'dependencies': [party]},
  {'name': 'lan/engines', 'dependencies': [party]},
  {'name': 'lan/bad_input', 'sources': files('../../tools/play/passphrase.c'),
    'dependencies': [party, cli_internal]},
  {'name': 'lan/relay', 'dependencies': [party], 'depends': [lockstep_program]},
  {'name': 'lan/discovery', 'dependencies': [party], 'depends': [lockstep_program]},
  {'name': 'lan/nat', 'dependencies': [party], 'depends': [lockstep_program]},
]
if (is_variable('skirmish_window') and find_program('Xvfb', required: false).found()
    and find_program('xdotool', required: false).found())
  test_programs += {'name': 'lan/screens', 'dependencies': [party],
    'depends': [skirmish_window, lockstep_program]}
endif
