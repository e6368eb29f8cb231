#pragma once

#include <chrono>
#include <string>

namespace octosph::viewer {

/// A Win32 window of fixed size. Other systems have none.
class Win32Window {
 public:
  struct Events {
    bool closed = false;
    bool pause_toggled = false;
    bool exposed = false;  ///< The picture must be shown again.
  };

  /// The size is that of the inside, and shrinks in proportion if the desktop is smaller. Throws Error.
  Win32Window(int width, int height);
  Win32Window(const Win32Window&) = delete;
  Win32Window& operator=(const Win32Window&) = delete;
  ~Win32Window();

  /// The HWND.
  [[nodiscard]] void* handle() const { return handle_; }

  /// What has happened since the last call. Waits up to `limit` for something to.
  Events wait(std::chrono::milliseconds limit);

  void set_title(const std::string& title);
  void hide();

 private:
  void* handle_ = nullptr;
  Events events_;
  std::string title_;
};

}  // namespace octosph::viewer
