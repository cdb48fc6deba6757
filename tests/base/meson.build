test_programs += [{'name': 'base/bytes'}, {'name': 'base/text'}]
