// The end of a campaign, for people and for CI.

#ifndef MISFOLD_REPORT_CAMPAIGN_REPORT_H_
#define MISFOLD_REPORT_CAMPAIGN_REPORT_H_

#include "campaign/campaign.h"

namespace misfold {

std::string CampaignText(const Path& out, const CampaignResult& result);
// The same, with a list of findings that suits a terminal (report/width.h).
std::string CampaignText(const Path& out, const CampaignResult& result,
                         size_t width);

// Writes junit.xml and summary.md.
absl::Status WriteCiReports(const Path& out, const CampaignResult& result);

}  // namespace misfold

#endif  // MISFOLD_REPORT_CAMPAIGN_REPORT_H_
