// What Dear ImGui draws beside and over the picture.
#pragma once

#include <imgui.h>

#include <string>

#include "viewer/session.h"

namespace octosph::viewer {

/// Draws the figures, settings and keys on the right, and the time bar below. Returns the size that is left, from the
/// top left corner.
ImVec2 draw_panels(Session& session);

/// Draws the session's error at the top of a picture of this size, and `notice` at its foot.
void draw_messages(const Session& session, const std::string& notice, ImVec2 size);

}  // namespace octosph::viewer
