// The files of a compilation, under the names that line tables give them.
#include "bridge/host.h"
#include "lineprof/source_text.h"
#include "clang/Basic/CodeGenOptions.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;
using llvm::StringRef;

namespace {

// A text rebuilt from #line directives has a line for every number up to the highest, so `#line 2000000000`
// would need gigabytes. Lines beyond this number are left out.
constexpr uint32_t MaxRebuiltLine = 1U << 20;

std::string apply_prefix_map(const CodeGenOptions &options, StringRef path) {
    llvm::SmallString<256> mapped(path);
    for (const auto &[from, to] : llvm::reverse(options.DebugPrefixMap))
        if (llvm::sys::path::replace_path_prefix(mapped, from, to))
            break;
    return std::string(mapped);
}

// The folder and name that Clang writes for a file, joined.
std::string line_table_path(const CodeGenOptions &options, StringRef name) {
    std::string path = apply_prefix_map(options, name);
    if (!llvm::sys::path::is_absolute(name) && !llvm::sys::path::is_absolute(path)) {
        llvm::SmallString<256> folder(options.DebugCompilationDir);
        if (folder.empty() && llvm::sys::fs::current_path(folder))
            folder.clear();
        if (std::string mapped = apply_prefix_map(options, folder); !mapped.empty())
            path = mapped + "/" + path;
    }
    lineprof_normalize_path(path.data());
    path.resize(strlen(path.c_str()));
    return path;
}

void read_numbered_lines(Host &host, FileID id, NamedFile &own) {
    StringRef buffer = host.sources->getBufferData(id);
    SourceLocation start = host.sources->getLocForStartOfFile(id);
    lineprof_lines lines = {buffer.begin(), buffer.end()};
    const char *line = nullptr;
    size_t size = 0;
    for (uint32_t physical = 1; lineprof_next_line(&lines, &line, &size); physical++) {
        StringRef text(line, size);
        if (text.trim().empty())
            continue;
        SourceLocation where = start.getLocWithOffset(static_cast<int>(line - buffer.begin()));
        PresumedLoc presumed = host.sources->getPresumedLoc(where);
        NamedFile &file = host.file_named(presumed.getFilename());
        file.system = host.sources->isInSystemHeader(where);
        file.renumbered |= &file == &own && presumed.getLine() != physical;
        StringRef &kept = file.numbered[presumed.getLine()];
        if (kept.empty() || kept.ltrim().starts_with("#"))
            kept = text;
    }
}

void read_entry(Host &host, const SrcMgr::SLocEntry &entry) {
    if (!entry.isFile() || entry.getOffset() == 0)
        return;
    SourceLocation start = SourceLocation::getFromRawEncoding(entry.getOffset());
    PresumedLoc presumed = host.sources->getPresumedLoc(start, false);
    if (presumed.isInvalid())
        return;
    NamedFile &file = host.file_named(presumed.getFilename());
    if (file.buffer.isValid())
        return;
    file.buffer = host.sources->getFileID(start);
    file.system = SrcMgr::isSystem(entry.getFile().getFileCharacteristic());
    if (!file.system && entry.getFile().hasLineDirectives())
        read_numbered_lines(host, file.buffer, file);
}

// Finds the text of a file that Clang knows only from #line directives, such as a grammar or the original of
// preprocessed source. It is read from disk if possible, and otherwise rebuilt from the numbered lines.
void make_text(Host &host, NamedFile &file) {
    FileManager &disk = host.sources->getFileManager();
    if (file.buffer.isInvalid() && llvm::sys::fs::is_regular_file(file.name))
        if (auto buffer = disk.getBufferForFile(file.name)) {
            file.text = (*buffer)->getBuffer().str();
            return;
        }
    std::string text;
    uint32_t next = 1;
    for (auto [number, line] : file.numbered)
        if (number >= next && number <= MaxRebuiltLine) {
            text.append(number - next, '\n').append(line).push_back('\n');
            next = number + 1;
        }
    file.text = std::move(text);
    file.partial = true;
}

Text as_text(StringRef text) {
    return {text.data(), text.size()};
}

} // namespace

NamedFile &Host::file_named(StringRef name) {
    auto [by_name, new_name] = file_by_name.try_emplace(name);
    if (new_name) {
        auto [by_path, new_path] = file_by_path.try_emplace(line_table_path(*options, name), files.size());
        if (new_path)
            files.emplace_back().name = name.str();
        by_name->second = by_path->second;
    }
    return files[by_name->second];
}

void Host::read_files() {
    for (unsigned i = 0; i < sources->local_sloc_entry_size(); i++)
        read_entry(*this, sources->getLocalSLocEntry(i));
    for (unsigned i = 0; i < sources->loaded_sloc_entry_size(); i++) // from precompiled headers and modules
        read_entry(*this, sources->getLoadedSLocEntry(i));
}

uint32_t host_find_file(Host *host, const char *path) {
    auto found = host->file_by_path.find(path);
    return found == host->file_by_path.end() ? UINT32_MAX : found->second;
}

HostFile host_file(Host *host, uint32_t index) {
    NamedFile &file = host->files[index];
    if (file.system)
        return {{"", 0}, true, false};
    if (file.buffer.isValid() && !file.renumbered)
        return {as_text(host->sources->getBufferData(file.buffer)), false, false};
    if (!file.text)
        make_text(*host, file);
    return {as_text(file.text ? StringRef(*file.text) : ""), false, file.partial};
}

Text host_text_at(Host *host, uint32_t index, uint32_t line, uint32_t column) {
    const NamedFile &file = host->files[index];
    if (line == 0 || column == 0)
        return {"", 0};
    if (auto found = file.numbered.find(line); found != file.numbered.end())
        return as_text(found->second.substr(column - 1));
    if (file.buffer.isInvalid())
        return {"", 0};
    unsigned offset = host->sources->getFileOffset(host->sources->translateLineCol(file.buffer, line, 1));
    StringRef rest = host->sources->getBufferData(file.buffer).substr(offset + column - 1, 32);
    return as_text(rest.substr(0, rest.find_first_of("\r\n")));
}
