netcode_sources += files(
  'calls.c', 'congestion.c', 'flow.c', 'gauge.c', 'link.c', 'mesh.c', 'packet.c', 'path_mtu.c',
  'uplink.c')
