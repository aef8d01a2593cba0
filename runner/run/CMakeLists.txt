pxg_add_stage(run expect.c expect_file.c identity.c journal.c
                  item.c judging.c machine.c missing.c notes.c opposite.c progress.c record.c recording.c
                  results.c rounds.c run.c setup.c speed.c stale.c standing.c)
target_link_libraries(pxg_run PUBLIC pxg_execute pxg_judge pxg_store pxg_reports)
