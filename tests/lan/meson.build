party = declare_dependency(
  link_with: static_library('test-party', 'lab.c', 'party.c',
    dependencies: [netcode_internal, test_support, namespaces, tug_dependency]),
  dependencies: [namespaces, tug_dependency])

test_programs += [
  {'name': 'lan/switchboard'},
  {'name': 'lan/relay', 'dependencies': [party], 'depends': [lockstep_program]},
  {'name': 'lan/discovery', 'dependencies': [party], 'depends': [lockstep_program]},
  {'name': 'lan/nat', 'dependencies': [party], 'depends': [lockstep_program]},
]
