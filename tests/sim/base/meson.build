test_programs += [{'name': 'sim/base/bytes'}, {'name': 'sim/base/text'}]
