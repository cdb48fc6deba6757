netcode_sources += files(
  'conditioner.c', 'enet.c', 'impairment.c', 'ip_address.c', 'simnet.c', 'system_clock.c', 'udp.c')
