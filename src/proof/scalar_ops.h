// The elementwise core ops, in terms.

#ifndef MISFOLD_PROOF_SCALAR_OPS_H_
#define MISFOLD_PROOF_SCALAR_OPS_H_

#include "proof/terms.h"

namespace misfold::proof {

// The op's result, where it is defined. A commutative and associative op takes
// any number of operands from one on.
TermId ValueOf(Terms& terms, const ScalarOp& scalar, const TermIds& operands);

// The predicate that says where that is.
TermId DomainOf(Terms& terms, const ScalarOp& scalar, const TermIds& operands);

// What a term of another store computes, on these operands.
TermId Rebuilt(Terms& terms, const Term& term, const TermIds& in);

}  // namespace misfold::proof

#endif  // MISFOLD_PROOF_SCALAR_OPS_H_
