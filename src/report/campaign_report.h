// The end of a campaign, for people and for CI.

#ifndef MISFOLD_REPORT_CAMPAIGN_REPORT_H_
#define MISFOLD_REPORT_CAMPAIGN_REPORT_H_

#include "campaign/campaign.h"

namespace misfold {

// The list of findings suits a terminal of this width (report/width.h).
std::string CampaignText(const Path& out, const CampaignResult& result,
                         size_t width = 0);

// Writes junit.xml and summary.md.
absl::Status WriteCiReports(const Path& out, const CampaignResult& result);

}  // namespace misfold

#endif  // MISFOLD_REPORT_CAMPAIGN_REPORT_H_
