// Combines the results of several campaigns.

#ifndef MISFOLD_CAMPAIGN_MERGE_H_
#define MISFOLD_CAMPAIGN_MERGE_H_

#include "campaign/campaign.h"

namespace misfold {

// Writes one finding for each defect to `out`, with its hits summed and the
// case that needs the fewest options and is smallest, and a summary of all
// campaigns. Unfinished cases are copied. The result names each shard and
// finding that has a problem.
absl::StatusOr<CampaignResult> MergeCampaigns(const std::vector<Path>& folders,
                                              const Path& out);

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_MERGE_H_
