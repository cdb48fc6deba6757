test_programs += {'name': 'sim/containers/containers', 'sources': files('../rts/sandbox.c')}
