octosph_library(io
  SOURCES authorship.cpp bgeo.cpp checkpoints.cpp csv.cpp folder_lock.cpp frame_supply.cpp frame_writer.cpp
    import_scene.cpp interpolate.cpp output_folder.cpp output_names.cpp program.cpp recorder.cpp render.cpp run.cpp
    run_reader.cpp summary.cpp surface_files.cpp video.cpp vtk.cpp worker_pool.cpp
  LINK octosph_import octosph_render octosph_simulation Threads::Threads)
target_link_libraries(octosph_io PRIVATE nlohmann_json::nlohmann_json)
