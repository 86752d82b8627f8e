// Where misfold keeps what it installs.

#ifndef MISFOLD_SUPPORT_CACHE_FOLDER_H_
#define MISFOLD_SUPPORT_CACHE_FOLDER_H_

#include "support/files.h"

namespace misfold {

// $MISFOLD_CACHE, or misfold in the XDG cache folder.
Path CacheFolder();

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_CACHE_FOLDER_H_
