// What is kept, and what is left over, when a file or a folder is replaced.

#include <signal.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "proto/os/staged_folder.h"
#include "tests/files/fixture.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;

constexpr char kAccessAcl[] = "system.posix_acl_access";
constexpr char kDefaultAcl[] = "system.posix_acl_default";

// In the kernel's encoding. It lets one more user read.
std::string AclFor(uint32_t user) {
  struct Entry {
    uint16_t tag;
    uint16_t permissions;
    uint32_t id = UINT32_MAX;
  };
  const struct {
    uint32_t version;
    Entry entries[5];
  } acl = {2, {{1, 7}, {2, 4, user}, {4, 5}, {16, 5}, {32, 0}}};
  return {reinterpret_cast<const char*>(&acl), sizeof(acl)};
}

bool SetAcl(const char* path, const char* name, const std::string& acl) {
  return setxattr(path, name, acl.data(), acl.size(), 0) == 0;
}

std::string GetAcl(const char* path, const char* name) {
  char acl[256];
  const ssize_t size = getxattr(path, name, acl, sizeof(acl));
  return size < 0 ? "" : std::string(acl, size);
}

struct stat StatusOf(const char* path) {
  struct stat status = {};
  EXPECT_EQ(stat(path, &status), 0) << path;
  return status;
}

class Replace : public FileTest {
 protected:
  Replace() {
    Put("file", "earlier");
    Put("folder/saved_model.pb", "earlier");
    Put("folder/variables/variables.index", "earlier");
    Put("from/variables/variables.index", "later");
    Put("from/assets/new", "later");
  }

  static bool ReplaceBoth() {
    return WriteFile("later", "file").ok() &&
           WriteModel(ModelOf<proto::SavedModel>(SavedModelText()), "folder/",
                      {.copy_from = "from"})
               .ok();
  }
};

TEST_F(Replace, KeepsTheModeAndTheSetgidBit) {
  chmod("file", 02750);
  chmod("folder", 02770);
  chmod("folder/saved_model.pb", 0600);
  chmod("folder/variables", 0700);
  ASSERT_TRUE(ReplaceBoth());
  EXPECT_EQ(StatusOf("file").st_mode & ALLPERMS, 02750);
  EXPECT_EQ(StatusOf("folder").st_mode & ALLPERMS, 02770);
  EXPECT_EQ(StatusOf("folder/saved_model.pb").st_mode & ALLPERMS, 0600);
  EXPECT_EQ(StatusOf("folder/variables").st_mode & ALLPERMS, 0700);
  EXPECT_NE(StatusOf("folder/assets").st_mode & S_ISGID, 0);
}

TEST_F(Replace, KeepsTheGroupAndHandsItDown) {
  gid_t groups[64] = {};
  gid_t group = getegid() + 1;  // Which root may set.
  for (int i = getgroups(64, groups) - 1; i >= 0; --i) {
    if (groups[i] != getegid()) group = groups[i];
  }
  if (chown("file", -1, group) != 0 || chown("folder", -1, group) != 0)
    GTEST_SKIP() << "this user has no second group";
  chmod("folder", 02775);
  ASSERT_TRUE(ReplaceBoth());
  for (const char* path : {"file", "folder", "folder/assets/new"})
    EXPECT_EQ(StatusOf(path).st_gid, group) << path;
}

TEST_F(Replace, KeepsTheAclAndGainsNone) {
  Put("plain", "earlier");
  const std::string acl = AclFor(getuid());
  if (!SetAcl("file", kAccessAcl, acl)) GTEST_SKIP() << "no ACLs here";
  ASSERT_TRUE(SetAcl("folder", kAccessAcl, acl) &&
              SetAcl("folder", kDefaultAcl, acl));
  ASSERT_TRUE(ReplaceBoth());
  EXPECT_EQ(GetAcl("file", kAccessAcl), acl);
  EXPECT_EQ(GetAcl("folder", kAccessAcl), acl);
  EXPECT_EQ(GetAcl("folder", kDefaultAcl), acl);
  EXPECT_NE(GetAcl("folder/assets/new", kAccessAcl), "");
  ASSERT_TRUE(SetAcl(".", kDefaultAcl, acl) &&
              WriteFile("later", "plain").ok());
  EXPECT_EQ(GetAcl("plain", kAccessAcl), "");
}

using ReplaceDeathTest = Replace;

TEST_F(ReplaceDeathTest, AnInterruptLeavesTheEarlierFolderAndNoLitter) {
  const auto interrupt_a_copy = [] {
    signal(SIGTERM, SIG_DFL);
    const auto staged = StagedFolder::Create(fs::canonical("folder"));
    raise(SIGTERM);
    if ((*staged)->Copy(fs::canonical("from"), "assets").ok() ||
        (*staged)->Commit().ok())
      std::_Exit(0);
  };
  EXPECT_EXIT(interrupt_a_copy(), testing::KilledBySignal(SIGTERM), "");
  EXPECT_THAT(List(), ElementsAre("file", "folder", "from"));
  EXPECT_EQ(Get("folder/saved_model.pb"), "earlier");
}

}  // namespace
}  // namespace graphlift
