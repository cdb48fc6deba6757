netcode_sources += files(
  'admission.c', 'adoption.c', 'agenda.c', 'agreement.c', 'asides.c', 'clock.c', 'commands.c',
  'delay.c', 'elector.c', 'epoch.c', 'epoch_codec.c', 'evidence.c', 'exchange.c', 'feed.c', 'findings.c',
  'inputs.c', 'intake.c', 'leader.c', 'lobby.c', 'messages.c', 'node.c', 'notices.c',
  'proposal.c', 'reach.c', 'repair.c', 'resume.c', 'runner.c', 'settling.c', 'stream.c')
