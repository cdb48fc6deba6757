test_programs += {'name': 'sim/smooth/drawing'}
test_programs += {'name': 'sim/smooth/lag'}
