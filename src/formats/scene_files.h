// The files that a scene names, as a run's folder and a checkpoint keep them.
#pragma once

#include <filesystem>
#include <ostream>

#include "octosph/scene.h"
#include "scene/identity.h"

namespace octosph::formats {

/// A copy that needs no other file: a glTF file has its buffers inside it, and a PVTU file becomes one VTU file.
/// Errors name the file.
void write_standalone_copy(const std::filesystem::path& file, std::ostream& stream);

/// Of the files as they are now. A file and its standalone copy have the same digest.
scene::FileDigests digests_of_files(Scene scene);

}  // namespace octosph::formats
