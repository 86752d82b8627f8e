// Whether the shards of a campaign add up to a whole one.

#ifndef MISFOLD_CAMPAIGN_SHARDS_H_
#define MISFOLD_CAMPAIGN_SHARDS_H_

#include "campaign/campaign.h"

namespace misfold {

// Adds the summaries in `folders` to `result`, and a warning for each shard
// that is empty, ended early, ran another target or is absent.
void AddShards(const std::vector<Path>& folders, CampaignResult& result);

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_SHARDS_H_
