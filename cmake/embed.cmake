# Run with -P: writes OUTPUT, which defines FUNCTION(), declared in HEADER, for FILES below ROOT.
set(entries "")
foreach(path IN LISTS FILES)
  file(READ "${ROOT}/${path}" digits HEX)
  file(SIZE "${ROOT}/${path}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  string(APPEND entries "    {\"${path}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${HEADER}\"
absl::Span<const misfold::EmbeddedFile> misfold::${FUNCTION}() {
  static const EmbeddedFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
