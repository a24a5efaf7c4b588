// The state behind bridge.h.
#ifndef PLUGIN_BRIDGE_HOST_H
#define PLUGIN_BRIDGE_HOST_H

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bridge.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/PassManager.h"

namespace clang {
class ASTContext;
class CodeGenOptions;
class SourceManager;
} // namespace clang

struct SyntaxMark {
    unsigned kinds = 0;
    uint32_t loop_last_line = 0;
};

struct NamedFile {
    std::string name; // as the source spells it, before prefix maps
    bool system = false;
    clang::FileID buffer;                         // if it was read under this name
    std::map<uint32_t, llvm::StringRef> numbered; // the lines, if a #line directive gave any their number
    bool renumbered = false;                      // a directive moved lines of its own buffer
    std::optional<std::string> text;              // for `numbered`, made on demand
    bool partial = false;
    llvm::DenseMap<uint32_t, std::vector<HostFunction>> functions;
    llvm::DenseMap<std::pair<uint32_t, uint32_t>, SyntaxMark> marks;
};

struct Host {
    clang::SourceManager *sources = nullptr;
    const clang::CodeGenOptions *options = nullptr;
    llvm::FunctionAnalysisManager *analyses = nullptr;
    std::deque<NamedFile> files;
    llvm::StringMap<uint32_t> file_by_name, file_by_path;
    llvm::StringSet<> identifiers, system_functions;

    NamedFile &file_named(llvm::StringRef name);
    void read_files();
    void read_syntax(clang::ASTContext &context);
};

#endif
