#include "geometry/mesh_file.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <cmath>
#include <fstream>
#include <map>
#include <span>
#include <string>
#include <system_error>

#include "geometry/mesh_formats.h"
#include "octosph/error.h"

namespace octosph {
namespace {

std::string read_bytes(const std::filesystem::path& file) {
  std::error_code error;
  const auto size = std::filesystem::file_size(file, error);
  if (error) throw InputError("cannot be read: " + error.message());
  if (size == 0) throw InputError("the file is empty");
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError("cannot be read");
  }
  return bytes;
}

// Assimp's own triangulation trusts both the indices and the coordinates.
void check_faces(const aiMesh& mesh) {
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices == 0) throw InputError("a face has no vertices");
    for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
      if (index >= mesh.mNumVertices) throw InputError("a face names a vertex that does not exist");
      const aiVector3D& vertex = mesh.mVertices[index];
      if (!std::isfinite(vertex.x) || !std::isfinite(vertex.y) || !std::isfinite(vertex.z)) {
        throw InputError("a vertex is not finite");
      }
    }
  }
}

TriangleMesh merged_triangles(const aiScene& scene) {
  TriangleMesh result;
  std::map<std::array<ai_real, 3>, std::uint32_t> known;
  const auto index_of = [&](const aiVector3D& vertex) {
    const auto [entry, is_new] =
        known.try_emplace({vertex.x, vertex.y, vertex.z}, static_cast<std::uint32_t>(known.size()));
    if (is_new) result.vertices.push_back({vertex.x, vertex.y, vertex.z});
    return entry->second;
  };
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      const aiVector3D& a = mesh->mVertices[face.mIndices[0]];
      const aiVector3D& b = mesh->mVertices[face.mIndices[1]];
      const aiVector3D& c = mesh->mVertices[face.mIndices[2]];
      if (a != b && b != c && c != a) result.triangles.push_back({index_of(a), index_of(b), index_of(c)});
    }
  }
  return result;
}

}  // namespace

TriangleMesh read_mesh(const std::filesystem::path& file) {
  const std::string format = mesh_format(file);
  const std::string bytes = checked_mesh_bytes(read_bytes(file), format);

  Assimp::Importer importer;
  const auto succeeded = [&](const aiScene* scene) -> const aiScene& {
    if (scene == nullptr) throw InputError("is not a valid ." + format + " file: " + importer.GetErrorString());
    return *scene;
  };
  const aiScene& polygons = succeeded(importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, format.c_str()));
  bool has_faces = false;
  for (const aiMesh* mesh : std::span(polygons.mMeshes, polygons.mNumMeshes)) {
    check_faces(*mesh);
    has_faces = has_faces || mesh->HasFaces();
  }
  TriangleMesh mesh;
  if (has_faces) {
    mesh = merged_triangles(
        succeeded(importer.ApplyPostProcessing(aiProcess_Triangulate | aiProcess_PreTransformVertices)));
  }
  if (mesh.triangles.empty()) throw InputError("the file holds no faces");
  return mesh;
}

}  // namespace octosph
