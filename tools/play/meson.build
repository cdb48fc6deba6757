tool_sources += files(
  'child.c', 'demo.c', 'interrupts.c', 'last_words.c', 'network_options.c', 'passphrase.c',
  'peer.c', 'peer_commands.c', 'soak.c', 'soak_report.c', 'soak_seeds.c')
tool_commands += ['host', 'join', 'demo', 'soak']
tool_dependencies += dependency('threads')
