#include "support/text_cursor.h"

#include "testing/testing.h"

namespace misfold {
namespace {

using BlockComments = TextCursor::BlockComments;

TEST(TextCursor, SkipsBlockCommentsOnlyIfAskedTo) {
  const Source source("a", " // one\r /* two */ (");
  EXPECT_EQ(TextCursor(source, BlockComments::kSkipped).Peek(), '(');
  EXPECT_EQ(TextCursor(source, BlockComments::kNone).Peek(), '/');
}

TEST(TextCursor, KeepsTheFirstErrorWithItsPlaceAndToken) {
  const Source source("a", "(\n  %x_1)");
  TextCursor cursor(source, BlockComments::kNone);
  cursor.Expect('(');
  cursor.Expect(')');
  cursor.Expect(';');
  cursor.Rewind(0);
  EXPECT_TRUE(cursor.AtEnd());
  EXPECT_EQ(cursor.error().message(), "a:2:3: expected ')', found '%x_1'");
}

}  // namespace
}  // namespace misfold
