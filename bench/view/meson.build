view_rig = files('range.c', 'rig.c')
bench_sources += view_rig + files('hits.c', 'interest.c')
bench_names += ['prediction_hits', 'prediction_view']
