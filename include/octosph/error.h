#pragma once

#include <stdexcept>

namespace octosph {

/// Every failure of the library. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A failure that the caller can mend by changing a scene, a file or an argument.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A simulation that cannot go on, even with shorter steps. The message says when and where, and what may help.
class InstabilityError : public Error {
 public:
  using Error::Error;
};

}  // namespace octosph
