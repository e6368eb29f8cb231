#include "viewer/win32_window.h"

#ifdef _WIN32

#include <windows.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "octosph/error.h"

namespace octosph::viewer {
namespace {

constexpr const char* CLASS_NAME = "OctoSPH";
constexpr const char* EVENTS_PROPERTY = "OctoSPH events";
constexpr DWORD STYLE = WS_OVERLAPPED | WS_CAPTION | WS_SYSMENU | WS_MINIMIZEBOX;

// Only takes notes, since no exception may pass through Windows' own code.
LRESULT CALLBACK note_event(HWND window, UINT message, WPARAM key, LPARAM details) {
  auto* events = static_cast<Win32Window::Events*>(GetPropA(window, EVENTS_PROPERTY));
  if (events != nullptr) {
    if (message == WM_CLOSE || (message == WM_KEYDOWN && key == VK_ESCAPE)) {
      events->closed = true;
      return 0;  // The window must outlive its swap chain.
    }
    if (message == WM_KEYDOWN && key == VK_SPACE && (HIWORD(details) & KF_REPEAT) == 0) {
      events->pause_toggled = !events->pause_toggled;
    }
    if (message == WM_PAINT) events->exposed = true;
  }
  return DefWindowProcA(window, message, key, details);
}

/// A window with an inside of this shape, in the middle of the desktop.
RECT centered_frame(int width, int height) {
  RECT desktop{};
  SystemParametersInfoA(SPI_GETWORKAREA, 0, &desktop, 0);
  RECT border{};
  AdjustWindowRect(&border, STYLE, FALSE);
  const RECT room{desktop.left - border.left, desktop.top - border.top, desktop.right - border.right,
                  desktop.bottom - border.bottom};
  const double scale = std::min({1.0, double(room.right - room.left) / width, double(room.bottom - room.top) / height});
  RECT frame{0, 0, LONG(scale * width), LONG(scale * height)};
  OffsetRect(&frame, (room.left + room.right - frame.right) / 2, (room.top + room.bottom - frame.bottom) / 2);
  AdjustWindowRect(&frame, STYLE, FALSE);
  return frame;
}

}  // namespace

Win32Window::Win32Window(int width, int height) {
  WNDCLASSA kind{};
  kind.lpfnWndProc = note_event;
  kind.hInstance = GetModuleHandleA(nullptr);
  kind.hCursor = LoadCursor(nullptr, IDC_ARROW);
  kind.lpszClassName = CLASS_NAME;
  RegisterClassA(&kind);

  const RECT frame = centered_frame(width, height);
  HWND window = CreateWindowA(CLASS_NAME, CLASS_NAME, STYLE, frame.left, frame.top, frame.right - frame.left,
                              frame.bottom - frame.top, nullptr, nullptr, kind.hInstance, nullptr);
  if (window == nullptr) throw Error("cannot open a window: " + std::system_category().message(int(GetLastError())));
  handle_ = window;
  SetPropA(window, EVENTS_PROPERTY, &events_);
  ShowWindow(window, SW_SHOWNORMAL);
}

Win32Window::~Win32Window() {
  RemovePropA(HWND(handle_), EVENTS_PROPERTY);
  DestroyWindow(HWND(handle_));
}

Win32Window::Events Win32Window::wait(std::chrono::milliseconds limit) {
  MsgWaitForMultipleObjects(0, nullptr, FALSE, DWORD(limit.count()), QS_ALLINPUT);
  MSG message;
  while (PeekMessageA(&message, nullptr, 0, 0, PM_REMOVE)) {
    TranslateMessage(&message);
    DispatchMessageA(&message);
  }
  return std::exchange(events_, {});
}

void Win32Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) SetWindowTextA(HWND(handle_), title.c_str());
}

void Win32Window::hide() { ShowWindow(HWND(handle_), SW_HIDE); }

}  // namespace octosph::viewer

#endif
