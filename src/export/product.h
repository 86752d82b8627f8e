// The product behind a finding's target.

#ifndef MISFOLD_EXPORT_PRODUCT_H_
#define MISFOLD_EXPORT_PRODUCT_H_

#include "targets/product.h"

namespace misfold {

// `target` has no version. One that is not in workers/ has only a title.
inline ProductInfo ProductOf(const std::string& target) {
  if (const ProductInfo* product = FindProduct(target)) return *product;
  const bool is_unnamed =
      target.empty() || target == "cmd" || target == "worker";
  return {.title = is_unnamed ? "The optimizer" : target};
}

}  // namespace misfold

#endif  // MISFOLD_EXPORT_PRODUCT_H_
