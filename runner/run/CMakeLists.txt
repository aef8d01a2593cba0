pxg_add_stage(run baseline_binding.c baseline_entries.c case_record.c expect.c expect_file.c
              identity.c item.c journal.c judging.c machine.c machine_lock.c missing.c notes.c
              old_side.c out_folder.c progress.c results.c rounds.c run.c setup.c speed.c stale.c)
target_link_libraries(pxg_run PUBLIC pxg_execute pxg_judge pxg_store pxg_reports)
