octosph_library(io
  SOURCES csv.cpp file.cpp frame_supply.cpp frame_writer.cpp interpolate.cpp output_folder.cpp run.cpp run_reader.cpp
    summary.cpp vtk.cpp worker_pool.cpp
  LINK octosph_scene octosph_geometry octosph_render octosph_simulation Threads::Threads)
target_link_libraries(octosph_io PRIVATE nlohmann_json::nlohmann_json)
