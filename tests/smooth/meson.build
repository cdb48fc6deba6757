test_programs += {'name': 'smooth/drawing'}
test_programs += {'name': 'smooth/lag'}
